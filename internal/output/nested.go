package output

import (
	"slices"
	"strings"
	"unicode/utf8"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

const rule = "----------"

func (p *page) nested(data value.Value) { p.tree(data, 0, "") }

func (p *page) tree(v value.Value, indent int, bullet string) {
	if items, ok := value.Items(v); ok {
		p.treeItems(items, indent)
	} else if m, ok := v.(*value.Map); ok {
		p.treeMap(m, indent)
	} else if text, ok := textOf(v); ok {
		for line := range python.Lines(text) {
			p.row(indent, green, bullet, line)
			bullet = "  "[:len(bullet)]
		}
	} else {
		p.row(indent, lightYellow, bullet, value.Repr(v))
	}
}

// textOf includes bytes that read as text.
func textOf(v value.Value) (string, bool) {
	switch v := v.(type) {
	case value.String:
		return string(v), true
	case value.Bytes:
		return string(v), utf8.ValidString(string(v))
	}
	return "", false
}

func (p *page) unlessFailed(c color) color {
	if p.failed {
		return red
	}
	return c
}

func (p *page) treeItems(items []value.Value, indent int) {
	p.walk.Enter(len(items))
	defer p.walk.Leave()
	for _, item := range items {
		switch item.(type) {
		case *value.List, value.Tuple, *value.Map:
			p.row(indent, p.unlessFailed(green), "|_")
			p.tree(item, indent+2, "")
		default:
			p.tree(item, indent, "- ")
		}
	}
}

func (p *page) treeMap(m *value.Map, indent int) {
	p.walk.Enter(m.Len())
	defer p.walk.Leave()
	if indent > 0 {
		p.row(indent, p.unlessFailed(cyan), rule)
	}
	for _, key := range sortedKeys(m) {
		item, _ := m.GetKey(key)
		p.branch(key, item, indent)
	}
}

func (p *page) branch(key, v value.Value, indent int) {
	p.row(indent, p.unlessFailed(cyan), oneLine(value.Str(key)))
	p.text(":")
	p.tree(v, indent+4, "")
}

// sortedKeys orders keys of mixed types by how they print. An Ordered map, such as local pillar, stays as it was written.
func sortedKeys(m *value.Map) []value.Value {
	keys := m.Keys()
	if len(keys) < 2 || m.Ordered {
		return keys
	}
	mixed := slices.ContainsFunc(keys, func(key value.Value) bool {
		_, err := value.Compare(keys[0], key)
		return err != nil
	})
	if mixed {
		slices.SortStableFunc(keys, func(a, b value.Value) int { return strings.Compare(value.Str(a), value.Str(b)) })
	} else {
		slices.SortFunc(keys, value.Order)
	}
	return keys
}

// noReturn shows only the keys and texts, for the minions that gave no answer.
func (p *page) noReturn(data value.Value) { p.absence(data, "") }

func (p *page) absence(v value.Value, indent string) {
	switch v := v.(type) {
	case value.String:
		for line := range strings.SplitSeq(string(v), "\n") {
			p.row(0, red, indent, line)
		}
	case *value.Map:
		p.walk.Enter(v.Len())
		defer p.walk.Leave()
		for _, key := range sortedKeys(v) {
			p.row(0, cyan, indent, oneLine(value.Str(key)))
			p.text(":")
			item, _ := v.GetKey(key)
			p.absence(item, indent+"    ")
		}
	}
}
