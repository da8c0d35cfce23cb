package kmod

import (
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/modules"
)

// BootFile returns the path of the file that lists the modules to load at boot.
func BootFile(h *modules.Host) string {
	if h.Grains().Has("systemd") {
		return "/etc/modules-load.d/salt_managed.conf"
	}
	return "/etc/modules"
}

// moduleOn returns the module that a line of BootFile loads, or "".
func moduleOn(line string) string {
	if words := strings.Fields(line); len(words) > 0 && strings.IndexAny(words[0], "#;") != 0 {
		return Canonical(words[0])
	}
	return ""
}

func listed(content string) (names []string) {
	for _, line := range textedit.SplitLines(content) {
		if name := moduleOn(line); name != "" {
			names = append(names, name)
		}
	}
	return union(names)
}

// List returns the edit that puts a module's line into BootFile, or takes the comment sign off it.
func List(entry string) textedit.Edit {
	return func(content string) (string, error) {
		if slices.Contains(listed(content), moduleOn(entry)) {
			return content, nil
		}
		return textedit.Enable(entry)(content)
	}
}

// Unlist returns the edit that takes a module out of BootFile, or makes its line a comment.
func Unlist(name string, comment bool) textedit.Edit {
	return func(content string) (string, error) {
		d := textedit.Parse(content)
		names := func(line textedit.Line) bool { return moduleOn(line.Text) == Canonical(name) }
		for i, line := range d.Lines {
			if comment && names(line) {
				d.Lines[i].Text = "#" + line.Text
			}
		}
		d.Lines = slices.DeleteFunc(d.Lines, names)
		return d.String(), nil
	}
}
