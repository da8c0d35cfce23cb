package output

import (
	"slices"
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

// cellWidth is where a cell's text goes on to another line, if it has a space.
const cellWidth = 50

// cell is the lines of one field of a table.
type cell []string

func (p *page) table(data value.Value) { p.tables(data, 0) }

// tables prints each list as a table. Salt leaves out all else; here that is printed as nested does.
func (p *page) tables(v value.Value, indent int) {
	m, _ := v.(*value.Map)
	items, isList := value.Items(v)
	p.walk.Enter(m.Len() + len(items))
	defer p.walk.Leave()
	switch {
	case isList:
		p.grid(p.rowsOf(items), indent+4)
	case m == nil:
		p.tree(v, indent, "")
	}
	for _, key := range sortedKeys(m) {
		p.row(indent, darkGray, oneLine(value.Str(key)), ":")
		p.row(indent, darkGray, rule)
		inner, _ := m.GetKey(key)
		if _, isList := value.Items(inner); isList {
			p.tables(inner, indent)
		} else {
			p.tables(inner, indent+4)
		}
	}
}

// rowsOf gives each item a row. The keys of maps are the heads of the columns.
func (p *page) rowsOf(items []value.Value) (rows [][]cell) {
	heads := value.NewMap(0)
	for _, item := range items {
		record, _ := item.(*value.Map)
		heads.Update(record)
	}
	keys := sortedKeys(heads)
	p.walk.Enter(len(keys) * len(items)) // maps with keys of their own make a table far larger than they are
	defer p.walk.Leave()
	if len(keys) > 0 {
		rows = append(rows, cellsOf(keys, func(key value.Value) string {
			return python.Title(strings.ReplaceAll(value.Str(key), "_", " "))
		}))
	}
	for _, item := range items {
		if record, isMap := item.(*value.Map); isMap {
			rows = append(rows, cellsOf(keys, func(key value.Value) string {
				if field, has := record.GetKey(key); has {
					return value.Str(field)
				}
				return ""
			}))
		} else {
			rows = append(rows, cellsOf(value.Listed(item), value.Str))
		}
	}
	return rows
}

func cellsOf(fields []value.Value, text func(value.Value) string) []cell {
	cells := make([]cell, len(fields))
	for i, field := range fields {
		for line := range strings.SplitSeq(Escape(text(field)), "\n") {
			cells[i] = append(cells[i], wrapAtSpaces(line)...)
		}
	}
	return cells
}

func wrapAtSpaces(text string) (lines []string) {
	words := strings.Split(text, " ")
	first, width := 0, -1
	for i, word := range words {
		if width += 1 + python.Width(word); i > first && width > cellWidth {
			lines = append(lines, strings.Join(words[first:i], " "))
			first, width = i, python.Width(word)
		}
	}
	return append(lines, strings.Join(words[first:], " "))
}

func (p *page) grid(rows [][]cell, indent int) {
	widths := columnWidths(rows)
	if widths == nil {
		return
	}
	length := 1
	for _, width := range widths {
		length += width + len(" | ")
	}
	border := strings.Repeat("-", length)
	p.row(indent, lightGray, border)
	for _, row := range rows {
		for line := 0; p.err == nil && slices.ContainsFunc(row, func(c cell) bool { return line < len(c) }); line++ {
			p.gridLine(row, line, widths, indent)
		}
		if p.err == nil {
			p.row(indent, lightGray, border)
		}
	}
}

func columnWidths(rows [][]cell) (widths []int) {
	for _, row := range rows {
		for column, lines := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			for _, line := range lines {
				widths[column] = max(widths[column], python.Width(line))
			}
		}
	}
	return widths
}

func (p *page) gridLine(row []cell, line int, widths []int, indent int) {
	p.line(indent)
	p.paint(white)
	p.text("|")
	for column, width := range widths {
		text := ""
		if column < len(row) && line < len(row[column]) {
			text = row[column][line]
		}
		spare := width - python.Width(text)
		left := spare/2 + spare&width&1 // as Python centres
		p.spaces(1 + left)
		p.text(text)
		p.spaces(1 + spare - left)
		p.text("|")
	}
	p.paint(reset)
}
