package ini

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
)

// Set gives the file these options and sections of options, and returns the changes.
func (f *File) Set(wanted *value.Map) (*value.Map, error) {
	changes := value.NewMap(0)
	for key, v := range wanted.All() {
		var changed *value.Map
		var err error
		if options, isSection := v.(*value.Map); isSection {
			changed, err = f.setSection(value.Str(key), options)
		} else {
			changed, err = f.setOption("", value.Str(key), v)
		}
		if err != nil {
			return nil, err
		}
		if changed.Len() > 0 {
			changes.Set(value.Str(key), changed)
		}
	}
	return changes, nil
}

// Changed returns how a change of one option or section is reported.
func Changed(before, after value.Value) *value.Map {
	return value.MapOf("before", before, "after", after)
}

func (f *File) setSection(name string, options *value.Map) (*value.Map, error) {
	if strings.ContainsAny(name, "\r\n") {
		return nil, fmt.Errorf("the name of the section %q must be one line", name)
	}
	isNew := !f.HasSection(name)
	if isNew {
		f.addSection(name)
	}
	changes := value.NewMap(0)
	for key, v := range options.All() {
		changed, err := f.setOption(name, value.Str(key), v)
		if err != nil {
			return nil, err
		}
		if changed != nil {
			changes.Set(value.Str(key), changed)
		}
	}
	if isNew {
		return Changed(nil, f.Section(name)), nil
	}
	return changes, nil
}

func (f *File) addSection(name string) {
	last := f.sections[len(f.sections)-1]
	if n := len(last.entries); n > 0 && !last.entries[n-1].isBlank() || n == 0 && last.name != "" {
		last.entries = append(last.entries, &entry{lines: f.document.NewLines("")})
	}
	f.sections = append(f.sections, &section{name: name, heading: f.document.NewLines("[" + name + "]")})
}

// setOption returns nil if the option has that value. Of several with one key, the last counts.
func (f *File) setOption(sectionName, key string, v value.Value) (*value.Map, error) {
	text := value.Str(v)
	if _, nested := v.(*value.Map); nested || !f.canHold(key, text) {
		return nil, fmt.Errorf("'%s' with its value cannot be an option: it would be read as a comment, a section or another key", key)
	}
	sections := f.named(sectionName)
	for _, s := range slices.Backward(sections) {
		for _, e := range slices.Backward(s.entries) {
			if e.key != key {
				continue
			}
			old := e.wholeValue()
			if slices.Equal(meaning(old), meaning(text)) {
				return nil, nil
			}
			f.fill(e, e.lead(), text)
			return Changed(value.String(old), value.String(text)), nil
		}
	}
	f.addOption(sections[len(sections)-1], key, text)
	return Changed(nil, value.String(text)), nil
}

func (f *File) leadFor(key string) string {
	if f.separator == "" {
		return key + " "
	}
	return key + " " + f.separator + " "
}

// lead returns what stands before the value. "key =" gains a blank.
func (e *entry) lead() string {
	lead := e.lines[0].Text[:e.valueAt]
	if e.value == "" && strings.HasPrefix(lead[len(e.indent())+len(e.key):], " ") && !strings.HasSuffix(lead, " ") {
		lead += " "
	}
	return lead
}

// canHold says whether an option would be read back as it is written.
func (f *File) canHold(key, text string) bool {
	written := &entry{}
	f.fill(written, f.leadFor(key), text)
	read, _ := Parse((&textedit.Document{Lines: written.lines}).String(), f.separator+" ")
	entries := read.sections[0].entries
	return len(read.sections) == 1 && len(entries) == 1 && entries[0].key == key && key != ""
}

// meaning returns the lines of a value, without the white space that a reader drops.
func meaning(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return append(lines[:1], slices.DeleteFunc(lines[1:], func(line string) bool { return line == "" })...)
}

// fill writes an option. Further lines of its value are indented, so that they continue it.
func (f *File) fill(e *entry, lead, text string) {
	first, more, _ := strings.Cut(textedit.Plain(text), "\n")
	texts, indent := []string{lead + first}, textedit.Line{Text: lead}.Indent()
	for _, line := range textedit.SplitLines(more) {
		if len(textedit.Line{Text: line}.Indent()) <= len(indent) {
			line = indent + "    " + strings.TrimSpace(line)
		}
		if strings.TrimSpace(line) != "" {
			texts = append(texts, line)
		}
	}
	lines := f.document.Replace(e.lines, texts...)
	*e = *f.entryOf(lines[0])
	e.lines = lines
}

// addOption puts an option in the place of a comment that shows it, else after the section's last one.
func (f *File) addOption(s *section, key, text string) {
	indent, end := "", s.endOfText()
	for i, e := range s.entries {
		if e.isOption() {
			indent, end = e.indent(), i+1
		} else if f.isCommented(e, key) && !s.isIndentedAt(i+1, indent) {
			f.fill(e, indent+f.leadFor(key), text)
			return
		}
	}
	if s.isIndentedAt(end, indent) {
		end = s.endOfText()
	}
	added := &entry{}
	f.fill(added, indent+f.leadFor(key), text)
	s.entries = slices.Insert(s.entries, end, added)
}

func (f *File) isCommented(e *entry, key string) bool {
	text := e.lines[0].Text
	// With a blank as the separator, any remark that starts with the key would pass for the option.
	isRemark := f.separator == "" && strings.HasPrefix(text, "# ")
	return strings.HasPrefix(text, "#") && !isRemark && f.entryOf(textedit.Line{Text: strings.TrimLeft(text, "#")}).key == key
}

// isIndentedAt says whether an entry would continue an option that is put before it.
func (s *section) isIndentedAt(at int, indent string) bool {
	option := entry{key: "key", lines: []textedit.Line{{Text: indent}}}
	return at < len(s.entries) && option.isContinuedBy(s.entries[at].lines[0])
}

// endOfText returns the index of the blank lines with which the section ends.
func (s *section) endOfText() int {
	end := s.introOfNext()
	for end > 0 && s.entries[end-1].isBlank() {
		end--
	}
	return end
}
