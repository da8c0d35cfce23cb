package aptsource

import (
	"slices"
	"strings"

	"brine/modules/pkg/deb822"
)

// File is a list of sources. Its name decides its form.
type File struct {
	Path string
	Text string
}

// IsDeb822 says whether the file holds paragraphs rather than lines.
func (f File) IsDeb822() bool { return strings.HasSuffix(f.Path, ".sources") }

// Entries returns the entries in order, the disabled ones too.
func (f File) Entries() []Entry {
	var entries []Entry
	f.Edit(func(e Entry) []Entry {
		entries = append(entries, e)
		return []Entry{e}
	})
	return entries
}

// Edit returns f with each entry replaced by what replace makes of it.
func (f File) Edit(replace func(Entry) []Entry) File {
	var text strings.Builder
	if f.IsDeb822() {
		for stanza := range deb822.Paragraphs(f.Text) {
			text.WriteString(string(editStanza(stanza, replace)))
		}
	} else {
		for line := range strings.Lines(f.Text) {
			text.WriteString(f.editLine(line, replace))
		}
	}
	return File{f.Path, text.String()}
}

func (f File) editLine(line string, replace func(Entry) []Entry) string {
	old, err := ParseLine(line)
	if err != nil {
		return line
	}
	entries := replace(old)
	if isOnly(entries, old) {
		return line
	}
	var lines strings.Builder
	for _, e := range entries {
		lines.WriteString(e.String() + f.lineEnd())
	}
	return lines.String()
}

func isOnly(entries []Entry, e Entry) bool { return slices.EqualFunc(entries, []Entry{e}, Entry.Equal) }

// Add returns f with one more entry at its end.
func (f File) Add(e Entry) File {
	if f.IsDeb822() {
		f.Text = string(deb822.Paragraph(f.Text).Closed() + stanzaWith("", e))
		return f
	}
	if f.Text != "" && !strings.HasSuffix(f.Text, "\n") {
		f.Text += f.lineEnd()
	}
	f.Text += e.String() + f.lineEnd()
	return f
}

func (f File) lineEnd() string {
	if first, _, _ := strings.Cut(f.Text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
