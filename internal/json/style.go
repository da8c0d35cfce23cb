package json

import (
	"fmt"
	"strings"

	"brine/internal/spell"
	"brine/internal/value"
)

const maxIndent = 1000

// Style holds the options of Python's json.dumps. The zero Style is Salt's
// default: one line, keys in their order, and Unicode as it is.
type Style struct {
	Multiline bool   // each item on a line of its own: any indent but None
	Indent    string // for each level, if Multiline
	Comma     string // between items; ", " by default, and "," if Multiline
	Colon     string // after a key; ": " by default
	SortKeys  bool
	ASCII     bool // ensure_ascii
	Lenient   bool // what JSON cannot hold is written as the text of its repr
	// Escape, if set, names more characters past ~ to write as escapes. It
	// sees a byte that is not UTF-8 as a surrogate.
	Escape func(rune) bool
}

// Indented is the style of indent=spaces.
func Indented(spaces int) Style {
	return Style{Multiline: true, Indent: strings.Repeat(" ", min(max(spaces, 0), maxIndent))}
}

// With returns the style changed by keyword arguments under Python's names.
func (s Style) With(options *value.Map) (Style, error) {
	for key, v := range options.All() {
		if err := s.set(value.Str(key), v); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *Style) set(name string, v value.Value) error {
	switch name {
	case "indent":
		return s.setIndent(v)
	case "sort_keys":
		s.SortKeys = value.Truth(v)
	case "ensure_ascii":
		s.ASCII = value.Truth(v)
	case "separators":
		if v == nil {
			s.Comma, s.Colon = "", ""
		} else if pair, _ := value.Items(v); len(pair) == 2 {
			s.Comma, s.Colon = value.Str(pair[0]), value.Str(pair[1])
		} else {
			return fmt.Errorf("separators is a pair such as [',', ':'], not %s", value.Repr(v))
		}
	default:
		return fmt.Errorf("JSON has no option %s%s", name, spell.Hint(name, []string{"indent", "sort_keys", "ensure_ascii", "separators"}))
	}
	return nil
}

func (s *Style) setIndent(v value.Value) error {
	s.Multiline = v != nil
	switch v := v.(type) {
	case nil:
	case value.String:
		s.Indent = string(v)
	case value.Bool:
		if s.Indent = ""; v {
			s.Indent = " "
		}
	case value.Int:
		if v > maxIndent {
			return fmt.Errorf("indent is at most %d", maxIndent)
		}
		s.Indent = Indented(int(v)).Indent
	default:
		return fmt.Errorf("indent is a whole number or a text, not %s", value.Repr(v))
	}
	return nil
}
