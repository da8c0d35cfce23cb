// Package yumrepo reads and edits the .repo files of dnf and yum. An edit keeps
// every line that it is not about. It imports no other package of Brine.
package yumrepo

import (
	"slices"
	"strings"
)

// File is a .repo file. Its first section has no id, and is what stands before the first heading.
type File struct {
	sections []*Section
}

// Section is one repository.
type Section struct {
	ID      string
	items   []item
	lineEnd string
}

// item is an option with its further lines or, without a name, any other line.
type item struct{ name, text string }

// Parse reads a file. A line that means nothing is kept as it is.
func Parse(text string) *File {
	current := &Section{lineEnd: "\n"}
	if strings.Contains(text, "\r\n") {
		current.lineEnd = "\r\n"
	}
	f := &File{[]*Section{current}}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		name, _, assigns := strings.Cut(trimmed, "=")
		last := len(current.items) - 1
		switch {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
			name = ""
		case (line[0] == ' ' || line[0] == '\t') && last >= 0 && current.items[last].name != "":
			current.items[last].text += line
			continue
		case trimmed[0] == '[' && strings.Contains(trimmed, "]"):
			id, _, _ := strings.Cut(trimmed[1:], "]")
			current, name = &Section{ID: id, lineEnd: current.lineEnd}, ""
			f.sections = append(f.sections, current)
		case !assigns:
			name = ""
		}
		current.items = append(current.items, item{strings.TrimSpace(name), line})
	}
	return f
}

// String gives the text of the file.
func (f *File) String() string {
	var text strings.Builder
	unended := false
	for _, s := range f.sections {
		for _, each := range s.items {
			if unended {
				text.WriteString(s.lineEnd)
			}
			text.WriteString(each.text)
			unended = !strings.HasSuffix(each.text, "\n")
		}
	}
	return text.String()
}

// Sections returns the repositories in order.
func (f *File) Sections() []*Section { return f.sections[1:] }

// Section returns a repository, or nil.
func (f *File) Section(id string) *Section {
	if i := slices.IndexFunc(f.Sections(), func(s *Section) bool { return s.ID == id }); i >= 0 {
		return f.Sections()[i]
	}
	return nil
}

// Add puts an empty repository at the end.
func (f *File) Add(id string) *Section {
	lineEnd := f.sections[0].lineEnd
	s := &Section{id, []item{{text: "[" + id + "]" + lineEnd}, {text: lineEnd}}, lineEnd}
	f.sections = append(f.sections, s)
	return s
}

// Remove takes a repository away. The comments after its last option stay, as they may be about the next one.
func (f *File) Remove(s *Section) {
	i := slices.Index(f.sections, s)
	if tail := s.items[s.end():]; slices.ContainsFunc(tail, item.isComment) {
		f.sections[i-1].items = append(f.sections[i-1].items, tail...)
	}
	f.sections = slices.Delete(f.sections, i, i+1)
}

// end is the place after the last option, or after the heading.
func (s *Section) end() int {
	end := len(s.items)
	for end > 1 && s.items[end-1].name == "" {
		end--
	}
	return end
}

// Names returns the names of the options in order.
func (s *Section) Names() []string {
	var names []string
	for _, each := range s.items {
		if each.name != "" {
			names = append(names, each.name)
		}
	}
	return names
}

// Get returns an option, or "". If it is there twice, the later one holds.
func (s *Section) Get(name string) string {
	for _, each := range slices.Backward(s.items) {
		if each.name == name {
			_, value, _ := strings.Cut(each.text, "=")
			return joinLines(value, "\n")
		}
	}
	return ""
}

// joinLines trims the lines of a value, and drops the empty ones, which would end it.
func joinLines(value, separator string) string {
	var lines []string
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, separator)
}

// Set gives an option a value or, for "", removes it.
func (s *Section) Set(name, value string) {
	if s.Get(name) == joinLines(value, "\n") {
		return
	}
	isIt := func(each item) bool { return each.name == name }
	at := slices.IndexFunc(s.items, isIt)
	if at < 0 {
		at = s.end()
	}
	s.items = slices.DeleteFunc(s.items, isIt)
	if value = joinLines(value, s.lineEnd+" "); value != "" {
		s.items = slices.Insert(s.items, at, item{name, name + "=" + value + s.lineEnd})
	}
}

func (i item) isComment() bool { return strings.HasPrefix(strings.TrimSpace(i.text), "#") }

func commentText(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "# \t")) }

// Comments returns the text of the comments below the heading.
func (s *Section) Comments() []string {
	var comments []string
	for _, each := range s.items {
		if each.isComment() {
			comments = append(comments, commentText(each.text))
		}
	}
	return comments
}

// SetComments replaces the comments below the heading.
func (s *Section) SetComments(comments []string) {
	var texts []string
	var items []item
	for line := range strings.Lines(strings.Join(comments, "\n")) {
		texts = append(texts, commentText(line))
		items = append(items, item{text: "# " + commentText(line) + s.lineEnd})
	}
	if !slices.Equal(texts, s.Comments()) {
		s.items = slices.DeleteFunc(s.items, item.isComment)
		s.items = slices.Insert(s.items, s.end(), items...)
	}
}
