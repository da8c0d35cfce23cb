package yaml

import (
	"fmt"
	"slices"

	"brine/internal/spell"
	"brine/internal/value"
)

// Layout says which lists and mappings go in brackets: PyYAML's default_flow_style.
type Layout int

const (
	// Block puts none in brackets (False).
	Block Layout = iota
	// Flow puts all in brackets (True).
	Flow
	// Mixed puts those in brackets that hold only scalars (None).
	Mixed
)

// LayoutOf reads a default_flow_style argument.
func LayoutOf(flowStyle value.Value) Layout {
	switch {
	case flowStyle == nil:
		return Mixed
	case value.Truth(flowStyle):
		return Flow
	}
	return Block
}

// Style holds the options of PyYAML's dump. Salt's uses of it are:
//
//	the yaml filter    Style{Layout: Flow, SortKeys: true, KeepOrdered: true}, trimmed
//	the serializer     Style{Layout: Mixed, SortKeys: true, ASCII: true}, through Serialize
//	the grains file    Style{SortKeys: true}
type Style struct {
	Layout        Layout
	SortKeys      bool
	KeepOrdered   bool   // SortKeys leaves an Ordered map alone
	ASCII         bool   // escape all else: allow_unicode=False
	Indent        int    // 2 to 9; else 2
	Width         int    // 0 for 80; below 0 for no folding
	Quote         byte   // default_style: one of ' " | >, or 0
	LineBreak     string // "\r" or "\r\n"; else "\n"
	ExplicitStart bool
	ExplicitEnd   bool
	Canonical     bool
	// Escape, if set, names more characters to write as escapes.
	Escape func(rune) bool
}

// With returns the style changed by keyword arguments under PyYAML's names.
func (s Style) With(options *value.Map) (Style, error) {
	for key, v := range options.All() {
		if err := s.set(value.Str(key), v); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *Style) set(name string, v value.Value) (err error) {
	switch name {
	case "default_flow_style":
		s.Layout = LayoutOf(v)
	case "sort_keys":
		s.SortKeys = value.Truth(v)
	case "allow_unicode":
		s.ASCII = !value.Truth(v)
	case "explicit_start":
		s.ExplicitStart = value.Truth(v)
	case "explicit_end":
		s.ExplicitEnd = value.Truth(v)
	case "canonical":
		s.Canonical = value.Truth(v)
	case "indent":
		s.Indent, err = wholeOption(name, v)
	case "width":
		s.Width, err = wholeOption(name, v)
	case "line_break":
		s.LineBreak = value.Str(v)
	case "default_style":
		if s.Quote = 0; value.Truth(v) {
			if !slices.Contains([]string{`'`, `"`, "|", ">"}, value.Str(v)) {
				return fmt.Errorf(`default_style is one of ' " | >, not %s`, value.Repr(v))
			}
			s.Quote = value.Str(v)[0]
		}
	default:
		return fmt.Errorf("YAML has no option %s%s", name, spell.Hint(name, []string{
			"default_flow_style", "sort_keys", "allow_unicode", "explicit_start", "explicit_end",
			"canonical", "indent", "width", "line_break", "default_style",
		}))
	}
	return err
}

func wholeOption(name string, v value.Value) (int, error) {
	n, ok := v.(value.Int)
	if !ok && v != nil {
		return 0, fmt.Errorf("%s is a whole number, not %s", name, value.Repr(v))
	}
	return int(n), nil
}
