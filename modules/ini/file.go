package ini

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
)

// File is an INI file, with its comments and layout.
type File struct {
	document  *textedit.Document
	separator string     // without blanks; "" if it is white space
	sections  []*section // the first is what stands before any heading, and has no name
}

type section struct {
	name    string
	heading []textedit.Line
	entries []*entry
}

// An entry is an option with the lines that continue it, or else one other line.
type entry struct {
	key, value string // key is "" unless it is an option
	valueAt    int    // the offset of the value in the first line
	lines      []textedit.Line
}

func (e *entry) indent() string { return e.lines[0].Indent() }
func (e *entry) isOption() bool { return e.key != "" }
func (e *entry) isBlank() bool  { return strings.TrimSpace(e.lines[0].Text) == "" }

// Parse reads the content of a file.
func Parse(content, separator string) (*File, error) {
	if separator == "" {
		return nil, errors.New("separator is empty")
	}
	f := &File{document: textedit.Parse(content), separator: strings.TrimSpace(separator), sections: []*section{{}}}
	for _, line := range f.document.Lines {
		current, text := f.sections[len(f.sections)-1], strings.TrimSpace(line.Text)
		switch last := len(current.entries) - 1; {
		case len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']':
			f.sections = append(f.sections, &section{name: text[1 : len(text)-1], heading: []textedit.Line{line}})
		case last >= 0 && current.entries[last].isContinuedBy(line):
			current.entries[last].lines = append(current.entries[last].lines, line)
		default:
			current.entries = append(current.entries, f.entryOf(line))
		}
	}
	return f, nil
}

func isComment(text string) bool { return strings.HasPrefix(text, "#") || strings.HasPrefix(text, ";") }

func (e *entry) isContinuedBy(line textedit.Line) bool {
	text := strings.TrimSpace(line.Text)
	return e.isOption() && len(line.Indent()) > len(e.indent()) && text != "" && !isComment(text)
}

func (f *File) entryOf(line textedit.Line) *entry {
	e := &entry{lines: []textedit.Line{line}}
	text := line.Text[len(line.Indent()):]
	at := strings.Index(text, f.separator)
	if f.separator == "" {
		at = strings.IndexAny(text, " \t")
	}
	if at > 0 && !isComment(text) {
		rest := strings.TrimLeft(text[at+len(f.separator):], " \t")
		e.key, e.value, e.valueAt = strings.TrimSpace(text[:at]), strings.TrimSpace(rest), len(line.Text)-len(rest)
	}
	return e
}

// wholeValue returns the value with the lines that continue it.
func (e *entry) wholeValue() string {
	parts := []string{e.value}
	for _, line := range e.lines[1:] {
		parts = append(parts, line.Text)
	}
	return strings.Join(parts, "\n")
}

// String returns the content.
func (f *File) String() string {
	f.document.Lines = nil
	for _, s := range f.sections {
		f.document.Lines = append(f.document.Lines, s.heading...)
		for _, e := range s.entries {
			f.document.Lines = append(f.document.Lines, e.lines...)
		}
	}
	return f.document.String()
}

// named returns the sections of one name, which count as one.
func (f *File) named(name string) []*section {
	return slices.DeleteFunc(slices.Clone(f.sections), func(s *section) bool { return s.name != name })
}

// HasSection says whether the file has a section.
func (f *File) HasSection(name string) bool { return len(f.named(name)) > 0 }

// Section returns the options of a section or, for "", those before any.
func (f *File) Section(name string) *value.Map {
	options := value.NewMap(0)
	for _, s := range f.named(name) {
		s.addTo(options)
	}
	return options
}

func (s *section) addTo(options *value.Map) {
	for _, e := range s.entries {
		if e.isOption() {
			options.Set(e.key, value.String(e.wholeValue()))
		}
	}
}

// All returns the options that stand before any section, and a map for each section.
func (f *File) All() *value.Map {
	all := f.Section("")
	for _, s := range f.sections[1:] {
		options, _ := all.At(s.name).(*value.Map)
		options = cmp.Or(options, value.NewMap(0))
		s.addTo(options)
		all.Set(s.name, options)
	}
	return all
}

// RemoveOption removes an option, and returns its value or nil.
func (f *File) RemoveOption(sectionName, key string) (old value.Value) {
	for _, s := range f.named(sectionName) {
		s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool {
			doomed := e.isOption() && e.key == key
			if doomed {
				old = value.String(e.wholeValue())
			}
			return doomed
		})
	}
	return old
}

// RemoveSection removes a section, and returns its options or nil.
func (f *File) RemoveSection(name string) *value.Map {
	if name == "" || !f.HasSection(name) {
		return nil
	}
	options := f.Section(name)
	kept := f.sections[:1]
	for i, s := range f.sections[1:] {
		if s.name != name {
			kept = append(kept, s)
		} else if before := kept[len(kept)-1]; i+2 < len(f.sections) {
			before.entries = append(before.entries, s.entries[s.introOfNext():]...)
		}
	}
	f.sections = kept
	return options
}

// introOfNext returns the index of the comments at the section's end that a blank line sets apart from it.
func (s *section) introOfNext() int {
	at := len(s.entries)
	for at > 0 && isComment(strings.TrimSpace(s.entries[at-1].lines[0].Text)) {
		at--
	}
	if at > 0 && s.entries[at-1].isBlank() {
		return at
	}
	return len(s.entries)
}
