// Package tidy formats SLS and Jinja files. It changes only white space that
// has no say in what a file compiles to. It may import render, atomicfile,
// diff, output and the packages below them.
package tidy

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"

	"brine/internal/config"
	"brine/internal/jinja/syntax"
	"brine/internal/render"
	"brine/internal/source"
)

// Formatter formats the files of a tree.
type Formatter struct {
	chain       string
	sls, others syntax.Options
}

// New returns a formatter that reads files as the settings say.
func New(c *config.Config) (*Formatter, error) {
	r := &render.Renderer{Config: c, Log: slog.New(slog.DiscardHandler)}
	sls, slsErr := r.Syntax("jinja_sls_env")
	others, othersErr := r.Syntax("jinja_env")
	return &Formatter{c.Text("renderer"), sls, others}, cmp.Or(slsErr, othersErr)
}

// edit replaces a part of a text whose line ends are all \n.
type edit struct {
	start, end int
	text       string
}

const byteOrderMark = "\ufeff"

// Format returns a file's tidy content. What is no SLS file is taken for a template whose text is output.
func (f *Formatter) Format(file source.Text) (string, error) {
	if !utf8.ValidString(file.Content) {
		return "", source.Errorf(source.Pos{File: file.File}, "this is not UTF-8; save the file in that encoding")
	}
	content := strings.TrimPrefix(file.Content, byteOrderMark)
	chain, options := []string{"jinja"}, f.others
	if strings.HasSuffix(file.File, ".sls") {
		chain, options = render.ChainOf(content, f.chain), f.sls
	} else if delimitersOf(f.sls) != delimitersOf(f.others) {
		return file.Content, nil // how it is read depends on what imports it
	}
	edits, err := editsOf(content, chain, options)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return "", file.ErrorAt(fault.Line, fault.Column, err)
	}
	return file.Content[:len(file.Content)-len(content)] + apply(content, edits), err
}

// delimitersOf leaves the options that say where tags are.
func delimitersOf(o syntax.Options) syntax.Options {
	o.TrimBlocks, o.LstripBlocks, o.KeepTrailingNewline, o.NewlineSequence = false, false, false, ""
	return o
}

func editsOf(content string, chain []string, options syntax.Options) ([]edit, error) {
	var edits []edit
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	template := &syntax.Template{Source: plain, Body: []syntax.Stmt{&syntax.Text{Text: plain}}}
	if chain[0] == "jinja" {
		options.KeepTrailingNewline, options.NewlineSequence = true, ""
		var err error
		if template, err = syntax.Parse(plain, options); err != nil {
			return nil, err
		}
		edits, chain = delimiterEdits(template, options), chain[1:]
	}
	// YAML has three more line ends than Jinja.
	if len(chain) > 0 && chain[0] == "yaml" && !strings.ContainsAny(plain, "\u0085\u2028\u2029") {
		edits = append(edits, lineEdits(template, options)...)
	}
	// A lone \r would join a \n once the space between them is gone.
	if strings.Count(content, "\r") > strings.Count(content, "\r\n") {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return e.text != " " })
	}
	return edits, nil
}

// delimiterEdits put one space inside delimiters. More after {% stay, as they indent the tag.
func delimiterEdits(t *syntax.Template, options syntax.Options) (edits []edit) {
	for _, gap := range t.Gaps(options) {
		switch space := t.Source[gap.Start:gap.End]; {
		case gap.Kind == syntax.Stripped || strings.Contains(space, "\n"):
			edits = append(edits, trailingSpaces(t.Source, gap.Start, gap.End)...)
		case space == "" || gap.Kind != syntax.AfterTagStart:
			edits = append(edits, edit{gap.Start, gap.End, " "})
		}
	}
	return edits
}

// trailingSpaces remove the spaces before each line end in a part of a text.
func trailingSpaces(text string, start, end int) (edits []edit) {
	for line := range strings.Lines(text[start:end]) {
		if body, ends := strings.CutSuffix(line, "\n"); ends && body != trimEnd(body) {
			edits = append(edits, edit{start + len(trimEnd(body)), start + len(body), ""})
		}
		start += len(line)
	}
	return edits
}

func trimEnd(text string) string { return strings.TrimRight(text, " \t") }

// apply makes the edits in the text as it was saved, and keeps its line ends. Of edits that overlap, the first and longest counts.
func apply(saved string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	lineEnd := "\n"
	if strings.Contains(saved, "\r\n") {
		lineEnd = "\r\n"
	}
	at := 0
	take := func(until int) string {
		size := 0
		for ; at < until; at++ {
			if size++; strings.HasPrefix(saved[size-1:], "\r\n") {
				size++
			}
		}
		taken := saved[:size]
		saved = saved[size:]
		return taken
	}
	var tidy strings.Builder
	for _, e := range edits {
		if e.start >= at {
			tidy.WriteString(take(e.start) + strings.ReplaceAll(e.text, "\n", lineEnd))
			take(e.end)
		}
	}
	return tidy.String() + saved
}
