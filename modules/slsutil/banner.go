package slsutil

import (
	"fmt"
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/layout"
	"brine/modules"
)

// The default words are those of Salt, so that no managed file changes.
type bannerArgs struct {
	Width   int     `arg:"width" default:"72" doc:"The length of each line."`
	Comment string  `arg:"commentchar" default:"#" doc:"What starts and ends each line."`
	Border  string  `arg:"borderchar" default:"#" doc:"The character of the top and the bottom."`
	Start   *string `arg:"blockstart" doc:"A line above the frame, such as /*."`
	End     *string `arg:"blockend" doc:"A line below the frame, such as */."`
	Title   string  `arg:"title" default:"THIS FILE IS MANAGED BY SALT - DO NOT EDIT" doc:"The centred heading."`
	Text    string  `arg:"text" default:"The contents of this file are managed by Salt. Any changes to this file may be overwritten automatically and without warning." doc:"The paragraph below it."`
	Newline bool    `arg:"newline" doc:"End the last line too."`
}

const maxBannerWidth = 1000

func banner(_ *modules.Host, a bannerArgs) (string, error) {
	left, right := strings.TrimRightFunc(a.Comment, python.IsSpace), strings.TrimSpace(a.Comment)
	inner := a.Width - python.Width(left) - python.Width(right)
	room := inner - len("  ")
	if room < 1 || a.Width > maxBannerWidth {
		return "", fmt.Errorf("Width is too small to render banner, or more than %d", maxBannerWidth)
	}
	var lines []string
	add := func(line string, margin int) {
		lines = append(lines, left+" "+spaces(margin)+line+spaces(room-margin-python.Width(line))+" "+right)
	}
	border := a.Comment + strings.Repeat(python.Head(a.Border, 1), inner) + right
	spacer := a.Comment + spaces(a.Width-2*python.Width(a.Comment)) + a.Comment
	if a.Start != nil {
		lines = append(lines, *a.Start)
	}
	lines = append(lines, border, spacer)
	for _, line := range layout.Wrap(a.Title, room) {
		gap := room - python.Width(line)
		add(line, gap/2+gap&room&1) // where Python puts an odd space
	}
	lines = append(lines, spacer)
	for _, line := range layout.Wrap(a.Text, room) {
		add(line, 0)
	}
	lines = append(lines, border)
	if a.End != nil {
		lines = append(lines, *a.End)
	}
	if a.Newline {
		lines = append(lines, "")
	}
	return strings.Join(lines, "\n"), nil
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
