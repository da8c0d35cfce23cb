package output

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"brine/internal/value"
)

const pageWidth = 80

// prettyPrinter lays out values as Python's pprint does. Its methods take the
// column at which a value starts, and the room to leave after it for closing marks.
type prettyPrinter struct {
	*page
	step   int
	inside bool
}

func (p *page) pprint(data value.Value) {
	printer := prettyPrinter{page: p, step: min(p.indentOr(1), pageWidth)}
	if printer.step < 0 {
		printer.step = 1
	}
	printer.value(data, 0, 0)
}

func width(text string) int { return utf8.RuneCountInString(text) }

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
		part, fits := oneRow(item, room-width(row))
		if !fits {
			return "", false
		}
		row, separator = row+part, ", "
	}
	return row + closing, width(row+closing) <= room
}

func (p *prettyPrinter) value(v value.Value, column, spare int) {
	if row, fits := oneRow(v, pageWidth-column-spare); fits {
		p.text(row)
	} else if text, _ := v.(value.String); text != "" {
		p.longText(string(text), column, spare)
	} else if opening, _, _ := shape(v); opening != "" {
		p.collection(v, column+p.step, spare)
	} else {
		p.text(value.Repr(v))
	}
}

func (p *prettyPrinter) collection(v value.Value, column, spare int) {
	opening, closing, left := shape(v)
	p.walk.Enter(left)
	defer p.walk.Leave()
	p.inside = true
	p.text(opening)
	p.spaces(p.step - 1)
	for label, item := range entries(v) {
		p.text(label)
		if left--; left == 0 {
			p.value(item, column+width(label), spare+len(closing))
			break
		}
		p.value(item, column+width(label), len(","))
		p.text(",\n")
		p.spaces(column)
	}
	p.text(closing)
}

// longText writes adjacent literals, which stand in parentheses when nothing else holds them.
func (p *prettyPrinter) longText(text string, column, spare int) {
	if !p.inside {
		column, spare = column+1, spare+1
	}
	done := 0
	for chunk := range chunks(text, pageWidth-column, spare) {
		if done > 0 {
			p.text("\n")
			p.spaces(column)
		} else if !p.inside && chunk != text {
			p.text("(")
			defer p.text(")")
		}
		p.text(value.Repr(value.String(chunk)))
		done += len(chunk)
	}
}

// chunks cuts text after each line, and between words where a line's literal would need more than room.
func chunks(text string, room, spare int) iter.Seq[string] {
	return func(yield func(string) bool) {
		fits := func(start, end int) bool {
			if end == len(text) {
				return width(value.Repr(value.String(text[start:]))) <= room-spare
			}
			return width(value.Repr(value.String(text[start:end]))) <= room
		}
		start := 0
		for line, lineEnd := range lines(text) {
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
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	return len(text) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
}
