package builtin

import (
	"context"
	"slices"
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

const pageWidth = 80

// pretty lays values out as Python's pprint does.
type pretty struct {
	Env
	*python.Builder
}

func prettyPrint(e Env, v value.Value, _ python.Args) value.Value {
	e.Repr(v) // refuses a value that holds itself or is too large
	p := pretty{e, e.NewBuilder()}
	p.print(sortedKeys(v), 0, 0)
	return value.String(p.String())
}

// Pretty is Python's pprint.pformat.
func Pretty(v value.Value) (text string, err error) {
	e := Env{Runtime: python.NewRuntime(context.Background(), false)}
	err = python.Catch(func() { text = value.Str(prettyPrint(e, v, python.Args{})) })
	return text, err
}

func sortedKeys(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		return value.NewList(sortedKeys(value.Tuple(v.Items)).(value.Tuple)...)
	case value.Tuple:
		sorted := make(value.Tuple, len(v))
		for i, item := range v {
			sorted[i] = sortedKeys(item)
		}
		return sorted
	case *value.Map:
		sorted := value.NewMap(v.Len())
		for _, key := range slices.SortedFunc(slices.Values(v.Keys()), value.Order) {
			item, _ := v.GetKey(key)
			sorted.SetKey(key, sortedKeys(item))
		}
		return sorted
	}
	return v
}

// print starts at a column, and leaves room for what must follow on its last line.
func (p pretty) print(v value.Value, column, reserved int) {
	flat := p.Repr(v)
	if python.Width(flat) <= pageWidth-column-reserved {
		p.Add(flat)
		return
	}
	switch v := v.(type) {
	case *value.List:
		p.items("[", v.Items, "]", column, reserved, p.print)
	case value.Tuple:
		closing := ")"
		if len(v) == 1 {
			closing = ",)"
		}
		p.items("(", v, closing, column, reserved, p.print)
	case *value.Map:
		p.items("{", v.Keys(), "}", column, reserved, func(key value.Value, column, reserved int) {
			label := p.Repr(key) + ": "
			item, _ := v.GetKey(key)
			p.Add(label)
			p.print(item, column+python.Width(label), reserved)
		})
	case value.String:
		p.text(string(v), column, reserved)
	default:
		p.Add(flat)
	}
}

func (p pretty) items(opening string, items []value.Value, closing string, column, reserved int, each func(value.Value, int, int)) {
	p.Add(opening)
	for i, item := range items {
		if i == len(items)-1 {
			each(item, column+1, reserved+len(closing))
			break
		}
		each(item, column+1, 1)
		p.Add(",\n", p.Repeat(" ", column+1))
	}
	p.Add(closing)
}

// text prints a long string as several, cut at line ends and after spaces.
func (p pretty) text(s string, column, reserved int) {
	opening, closing := "", ""
	if column == 0 {
		opening, closing, column, reserved = "(", ")", 1, reserved+1
	}
	var pieces []string
	unread := len(s)
	for line, end := range python.Lines(s) {
		piece := ""
		for rest := line + end; rest != ""; {
			after := strings.TrimLeftFunc(strings.TrimLeftFunc(rest, func(r rune) bool { return !python.IsSpace(r) }), python.IsSpace)
			word, room := rest[:len(rest)-len(after)], pageWidth-column
			if unread -= len(word); unread == 0 {
				room -= reserved
			}
			if piece != "" && python.Width(p.Repr(value.String(piece+word))) > room {
				pieces, piece = append(pieces, piece), ""
			}
			piece, rest = piece+word, after
		}
		pieces = append(pieces, piece)
	}
	if len(pieces) < 2 {
		p.Add(p.Repr(value.String(s)))
		return
	}
	for _, piece := range pieces {
		p.Add(opening, p.Repr(value.String(piece)))
		opening = "\n" + p.Repeat(" ", column)
	}
	p.Add(closing)
}
