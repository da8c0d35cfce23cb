// Package layout breaks values and text into lines as Python's pprint and
// textwrap do. It may import value and jinja/python.
package layout

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

// PageWidth is the width of a page, in characters.
const PageWidth = 80

// Sink takes what Pretty writes.
type Sink struct {
	Text   func(parts ...string)
	Spaces func(count int)
}

// Pretty writes v as Python's pprint does, indenting by step. Past a limit it panics, as value.Walk does.
func Pretty(to Sink, v value.Value, step int) {
	(&prettyPrinter{Sink: to, step: min(step, PageWidth)}).value(v, 0, 0)
}

// PrettyText is Pretty for a text of bounded size.
func PrettyText(v value.Value) string {
	var page strings.Builder
	write := func(parts ...string) {
		for _, part := range parts {
			value.CheckText(page.Len() + len(part))
			page.WriteString(part)
		}
	}
	Pretty(Sink{write, func(count int) { write(strings.Repeat(" ", count)) }}, v, 1)
	return page.String()
}

// The methods of a prettyPrinter take the column at which a value
// starts, and the room to leave after it for closing marks.
type prettyPrinter struct {
	Sink
	walk   value.Walk
	step   int
	inside bool
}

// shape gives a collection's brackets and length.
func shape(v value.Value) (opening, closing string, length int) {
	switch v := v.(type) {
	case *value.Map:
		return "{", "}", v.Len()
	case *value.List:
		return "[", "]", len(v.Items)
	case value.Tuple:
		if len(v) == 1 {
			return "(", ",)", 1
		}
		return "(", ")", len(v)
	}
	return "", "", 0
}

// entries yields each item with its label, which is the key of a map's item.
func entries(v value.Value) iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		items, _ := value.Items(v)
		for _, item := range items {
			if !yield("", item) {
				return
			}
		}
		m, _ := v.(*value.Map)
		keys := m.Keys()
		slices.SortFunc(keys, value.Order)
		for _, key := range keys {
			if item, _ := m.GetKey(key); !yield(value.Repr(key)+": ", item) {
				return
			}
		}
	}
}

// oneRow prints v on one line, and gives up as soon as that needs more than room.
func oneRow(v value.Value, room int) (row string, fits bool) {
	row, closing, length := shape(v)
	if text, _ := v.(value.String); room < length || len(text) > utf8.UTFMax*room {
		return "", false
	}
	if row == "" {
		row = value.Repr(v)
	}
	separator := ""
	for label, item := range entries(v) {
		row += separator + label
		part, fits := oneRow(item, room-python.Width(row))
		if !fits {
			return "", false
		}
		row, separator = row+part, ", "
	}
	return row + closing, python.Width(row+closing) <= room
}

func (p *prettyPrinter) value(v value.Value, column, spare int) {
	if row, fits := oneRow(v, PageWidth-column-spare); fits {
		p.Text(row)
	} else if text, _ := v.(value.String); text != "" {
		p.longText(string(text), column, spare)
	} else if opening, _, _ := shape(v); opening != "" {
		p.collection(v, column+p.step, spare)
	} else {
		p.Text(value.Repr(v))
	}
}

func (p *prettyPrinter) collection(v value.Value, column, spare int) {
	opening, closing, left := shape(v)
	p.walk.Enter(left)
	defer p.walk.Leave()
	p.inside = true
	p.Text(opening)
	p.Spaces(p.step - 1)
	for label, item := range entries(v) {
		p.Text(label)
		if left--; left == 0 {
			p.value(item, column+python.Width(label), spare+len(closing))
			break
		}
		p.value(item, column+python.Width(label), len(","))
		p.Text(",\n")
		p.Spaces(column)
	}
	p.Text(closing)
}

// longText writes adjacent literals, which stand in parentheses when nothing else holds them.
func (p *prettyPrinter) longText(text string, column, spare int) {
	if !p.inside {
		column, spare = column+1, spare+1
	}
	done := 0
	for chunk := range chunks(text, PageWidth-column, spare) {
		if done > 0 {
			p.Text("\n")
			p.Spaces(column)
		} else if !p.inside && chunk != text {
			p.Text("(")
			defer p.Text(")")
		}
		p.Text(value.Repr(value.String(chunk)))
		done += len(chunk)
	}
}

// chunks cuts text after each line, and between words where a line's literal would need more than room.
func chunks(text string, room, spare int) iter.Seq[string] {
	return func(yield func(string) bool) {
		fits := func(start, end int) bool {
			if end == len(text) {
				return python.Width(value.Repr(value.String(text[start:]))) <= room-spare
			}
			return python.Width(value.Repr(value.String(text[start:end]))) <= room
		}
		start := 0
		for line, lineEnd := range python.Lines(text) {
			for stop := start + len(line) + len(lineEnd); start < stop; {
				end := start + wordLength(text[start:stop])
				if stop-start <= utf8.UTFMax*room && fits(start, stop) {
					end = stop
				}
				for end < stop && fits(start, end+wordLength(text[end:stop])) {
					end += wordLength(text[end:stop])
				}
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// wordLength includes the white space after the word.
func wordLength(text string) int {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return !python.IsSpace(r) })
	return len(text) - len(strings.TrimLeftFunc(rest, python.IsSpace))
}
