package pattern

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/value"
)

// Template is a replacement that is ready to be filled in from matches of one expression.
type Template struct {
	texts  []string // before each group, and after the last
	groups []int
}

// Template reads a replacement with \1, \g<name> and escapes such as \n.
func (re *Regexp) Template(replacement string) (*Template, error) {
	var t Template
	var text []byte
	for s := (scanner{chars: appendChars(nil, replacement)}); s.more(); {
		if !s.take(`\`) {
			text = appendChar(text, s.next())
			continue
		}
		group, err := s.groupReference(re.names)
		if group >= 0 {
			t.texts, t.groups, text = append(t.texts, string(text)), append(t.groups, group), nil
		} else if err == nil {
			text, err = s.appendEscaped(text)
		}
		if err != nil {
			return nil, fmt.Errorf("invalid replacement at position %d: %w", s.at, err)
		}
	}
	t.texts = append(t.texts, string(text))
	return &t, nil
}

// groupReference returns -1 if what follows the backslash names no group.
func (s *scanner) groupReference(names []string) (int, error) {
	if number := s.groupNumber(); number != "" {
		return groupIndex(names, number)
	}
	if !s.take("g<") {
		return -1, nil
	}
	if name, closed := s.until('>'); closed {
		return groupIndex(names, name)
	}
	return -1, errors.New(`missing > after \g<`)
}

// appendEscaped has no \x or \u, and keeps the backslash before punctuation, as Python's replacements do.
func (s *scanner) appendEscaped(text []byte) ([]byte, error) {
	if s.more() {
		switch c := s.chars[s.at]; {
		case strings.ContainsRune("xuU", c):
			return nil, badEscape(c)
		case !isLetter(c) && !strings.ContainsRune(octal+`\`, c):
			return append(text, '\\'), nil
		}
	}
	c, err := s.escapedChar()
	return appendChar(text, c), err
}

// Expand fills in the template. A group that took no part is empty.
func (t *Template) Expand(found *Found) string {
	if len(t.groups) == 0 {
		return t.texts[0]
	}
	var text strings.Builder
	for i, group := range t.groups {
		text.WriteString(t.texts[i])
		if text.Len() <= longestResult(found.text) {
			text.WriteString(found.Group(group))
		}
	}
	text.WriteString(t.texts[len(t.groups)])
	return text.String()
}

func longestResult(text string) int { return len(text) + value.MaxText }

// Sub is re.subn: it replaces up to count matches, or all for 0, and says how many there were.
func (re *Regexp) Sub(text, replacement string, count int) (result string, replaced int, err error) {
	template, err := re.Template(replacement)
	if err != nil {
		return "", 0, err
	}
	return re.SubFunc(text, template.Expand, count)
}

// SubFunc is Sub with a function, whose result is put in as it is.
func (re *Regexp) SubFunc(text string, replacement func(*Found) string, count int) (result string, replaced int, err error) {
	var out strings.Builder
	rest := 0
	replaced, err = re.upTo(text, count, func(found *Found) bool {
		if out.Cap() == 0 {
			out.Grow(len(text) + len(text)/16)
		}
		out.WriteString(text[rest:found.Start()])
		out.WriteString(replacement(found))
		rest = found.End()
		return out.Len() <= longestResult(text)
	})
	switch {
	case err != nil:
		return "", 0, err
	case out.Len() > longestResult(text):
		return "", 0, fmt.Errorf("the replacements add more than %d MiB", value.MaxText>>20)
	case replaced == 0:
		return text, 0, nil
	}
	out.WriteString(text[rest:])
	return out.String(), replaced, nil
}
