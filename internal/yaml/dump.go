package yaml

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"brine/internal/value"
)

// Dump writes v as PyYAML does with libyaml 0.2.5. A list or map that occurs
// twice gets an anchor and an alias.
func Dump(v value.Value, style Style) (text string, err error) {
	defer value.Catch(&err)
	d := dumper{writer: newWriter(style), anchors: map[identity]*anchor{}}
	d.findShared(v)
	if style.ExplicitStart || style.Canonical {
		d.indicator("---")
	}
	if style.Canonical {
		d.newLine()
	}
	d.node(v, asItem)
	d.newLine()
	if style.ExplicitEnd || d.openEnded {
		d.indicator("...")
		d.newLine()
	}
	return d.String(), nil
}

// Serialize is Dump without the last line end, as Salt's yaml serializer gives it.
func Serialize(v value.Value, style Style) (string, error) {
	text, err := Dump(v, style)
	if body, ok := strings.CutSuffix(text, "\n...\n"); ok {
		return body, err
	}
	return strings.TrimSuffix(text, "\n"), err
}

func newWriter(style Style) writer {
	if style.Indent < 2 || style.Indent > 9 {
		style.Indent = 2
	}
	if style.Width < 0 {
		style.Width = math.MaxInt
	} else if style.Width <= 2*style.Indent {
		style.Width = 80
	}
	if style.LineBreak != "\r" && style.LineBreak != "\r\n" {
		style.LineBreak = "\n"
	}
	return writer{style: style, margin: -1, afterSpace: true, inMargin: true}
}

// role is where a node stands.
type role int

const (
	asItem role = iota
	asSimpleKey
	inMapping
)

type dumper struct {
	writer
	walk     value.Walk
	anchors  map[identity]*anchor // nil for what occurs once
	named    int
	brackets int
}

type anchor struct {
	name    string
	written bool
}

// identity tells one list, map or tuple from an equal one.
type identity struct {
	holder value.Value
	first  *value.Value
	length int
}

// children returns the items of a sequence, or a map's keys and values by turns.
func (d *dumper) children(v value.Value) []value.Value {
	m, ok := v.(*value.Map)
	if !ok {
		items, _ := value.Items(v)
		return items
	}
	keys := m.Keys()
	if d.style.SortKeys && (!d.style.KeepOrdered || !m.Ordered) {
		keys = sortedIfPossible(keys)
	}
	pairs := make([]value.Value, 0, 2*len(keys))
	for _, key := range keys {
		item, _ := m.GetKey(key)
		pairs = append(pairs, key, item)
	}
	return pairs
}

// sortedIfPossible leaves keys of mixed types in their order, as PyYAML does.
func sortedIfPossible(keys []value.Value) []value.Value {
	var failure error
	sorted := slices.Clone(keys)
	slices.SortFunc(sorted, func(a, b value.Value) int {
		order, err := value.Compare(a, b)
		failure = cmp.Or(failure, err)
		return order
	})
	if failure != nil {
		return keys
	}
	return sorted
}

func identify(v value.Value) (id identity, shareable bool) {
	switch v := v.(type) {
	case *value.List, *value.Map:
		return identity{holder: v}, true
	case value.Tuple:
		if len(v) > 0 {
			return identity{first: &v[0], length: len(v)}, true
		}
	}
	return id, false
}

func isCollection(v value.Value) bool {
	switch v.(type) {
	case *value.List, *value.Map, value.Tuple:
		return true
	}
	return false
}

func (d *dumper) findShared(v value.Value) {
	id, shareable := identify(v)
	if !shareable {
		return
	}
	if known, seen := d.anchors[id]; seen {
		if known == nil {
			d.named++
			d.anchors[id] = &anchor{name: fmt.Sprintf("id%03d", d.named)}
		}
		return
	}
	d.anchors[id] = nil
	children := d.children(v)
	d.walk.Enter(len(children))
	defer d.walk.Leave()
	for _, child := range children {
		d.findShared(child)
	}
}

func (d *dumper) anchorOf(v value.Value) *anchor {
	id, _ := identify(v)
	return d.anchors[id]
}

func (d *dumper) node(v value.Value, role role) {
	value.CheckText(d.Len())
	if !isCollection(v) {
		d.scalar(d.represent(v), role == asSimpleKey, d.brackets > 0)
		return
	}
	if shared := d.anchorOf(v); shared != nil && shared.written {
		d.indicator("*" + shared.name)
		if role == asSimpleKey {
			d.put(" ")
		}
		return
	} else if shared != nil {
		shared.written = true
		d.indicator("&" + shared.name)
	}
	d.collection(v, role)
}
