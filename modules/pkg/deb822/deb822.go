// Package deb822 reads and edits the "Name: value" paragraphs of dpkg's
// database, debconf's and apt's .sources files. It imports no other package of Brine.
package deb822

import (
	"iter"
	"strings"
)

// Paragraph is the text of one paragraph, with its comments and the empty line after it.
type Paragraph string

// Paragraphs yields the parts of text, which together are all of it.
func Paragraphs(text string) iter.Seq[Paragraph] {
	return func(yield func(Paragraph) bool) {
		start, end := 0, 0
		for line := range strings.Lines(text) {
			end += len(line)
			if isEmpty(line) || end == len(text) {
				if !yield(Paragraph(text[start:end])) {
					return
				}
				start = end
			}
		}
	}
}

func isEmpty(line string) bool   { return line == "\n" || line == "\r\n" }
func isComment(line string) bool { return line[0] == '#' }
func continues(line string) bool { return line[0] == ' ' || line[0] == '\t' }

// field is a field and the place of its lines in a paragraph.
type field struct {
	name       string
	start, end int
}

func (p Paragraph) fields() iter.Seq[field] {
	return func(yield func(field) bool) {
		var current field
		at := 0
		for line := range strings.Lines(string(p)) {
			at += len(line)
			if continues(line) {
				current.end = at
			} else if name, _, found := strings.Cut(line, ":"); found && !isComment(line) {
				if current.name != "" && !yield(current) {
					return
				}
				current = field{name, at - len(line), at}
			}
		}
		if current.name != "" {
			yield(current)
		}
	}
}

func (p Paragraph) value(f field) string {
	text := string(p[f.start+len(f.name)+1 : f.end])
	if strings.Contains(text, "\n#") {
		text = string(Paragraph(text).WithoutComments())
	}
	return strings.TrimSpace(text)
}

// All yields each field's name and value. A value may have several lines.
func (p Paragraph) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for f := range p.fields() {
			if !yield(f.name, p.value(f)) {
				return
			}
		}
	}
}

func (p Paragraph) find(name string) (field, bool) {
	for f := range p.fields() {
		if strings.EqualFold(f.name, name) {
			return f, true
		}
	}
	return field{}, false
}

// Get returns the value of a field, or "".
func (p Paragraph) Get(name string) string {
	if f, found := p.find(name); found {
		return p.value(f)
	}
	return ""
}

// With returns p with a field set or, for "", removed. All other bytes stay.
func (p Paragraph) With(name, value string) Paragraph {
	if p.Get(name) == value {
		return p
	}
	var line Paragraph
	if value != "" {
		line = Paragraph(name+": "+value) + p.lineEnd()
	}
	if f, found := p.find(name); found {
		return p[:f.start] + line + p[f.start:f.end].Comments() + p[f.end:]
	}
	body := strings.TrimRight(string(p), "\r\n")
	if body == "" {
		return line + p
	}
	return Paragraph(body) + p.lineEnd() + line + Paragraph(strings.TrimPrefix(string(p[len(body):]), string(p.lineEnd())))
}

// WithoutComments returns p without its comment lines.
func (p Paragraph) WithoutComments() Paragraph { return p.lines(false) }

// Comments returns the comment lines of p.
func (p Paragraph) Comments() Paragraph { return p.lines(true) }

func (p Paragraph) lines(comments bool) Paragraph {
	var kept strings.Builder
	for line := range strings.Lines(string(p)) {
		if isComment(line) == comments {
			kept.WriteString(line)
		}
	}
	return Paragraph(kept.String())
}

// Closed returns p with an empty line at its end, so that another paragraph may follow.
func (p Paragraph) Closed() Paragraph {
	body := Paragraph(strings.TrimRight(string(p), "\r\n"))
	if body == "" {
		return p
	}
	return body + p.lineEnd() + p.lineEnd()
}

func (p Paragraph) lineEnd() Paragraph {
	if strings.Contains(string(p), "\r\n") {
		return "\r\n"
	}
	return "\n"
}
