package yaml

import (
	"slices"

	"brine/internal/value"
)

// longestSimpleKey is the length in bytes past which a key is written after "?".
const longestSimpleKey = 128

func (d *dumper) collection(v value.Value, role role) {
	children := d.children(v)
	_, isMap := v.(*value.Map)
	if d.style.Canonical && isMap {
		d.indicator("!!map")
	} else if d.style.Canonical {
		d.indicator("!!seq")
	}
	outer := d.margin
	switch {
	case d.inBrackets(children) && isMap:
		d.flow("{", slices.Chunk(children, 2), "}")
	case d.inBrackets(children):
		d.flow("[", slices.Chunk(children, 1), "]")
	case isMap:
		d.blockMapping(children)
	default:
		d.blockSequence(children, role)
	}
	d.margin = outer
}

func (d *dumper) inBrackets(children []value.Value) bool {
	if d.brackets > 0 || d.style.Canonical || d.style.Layout == Flow || len(children) == 0 {
		return true
	}
	return d.style.Layout == Mixed && d.style.Quote == 0 &&
		!slices.ContainsFunc(children, func(v value.Value) bool { return isCollection(v) || isBinary(v) })
}

func (d *dumper) flow(opening string, entries func(func([]value.Value) bool), closing string) {
	d.indicator(opening)
	d.afterSpace = true
	outer, separator := d.margin, ""
	d.margin = max(d.margin, 0) + d.style.Indent
	d.brackets++
	for entry := range entries {
		d.attach(separator)
		separator = ","
		d.wrap()
		if len(entry) == 1 {
			d.node(entry[0], asItem)
		} else {
			d.flowPair(entry[0], entry[1])
		}
	}
	d.brackets--
	d.margin = outer
	if d.style.Canonical && separator != "" {
		d.attach(separator)
		d.newLine()
	}
	d.attach(closing)
}

func (d *dumper) wrap() {
	if d.style.Canonical || d.column > d.style.Width {
		d.newLine()
	}
}

func (d *dumper) flowPair(key, v value.Value) {
	if !d.style.Canonical && d.isSimpleKey(key) {
		d.node(key, asSimpleKey)
		d.attach(":")
	} else {
		d.indicator("?")
		d.node(key, inMapping)
		d.wrap()
		d.indicator(":")
	}
	d.node(v, inMapping)
}

func (d *dumper) deepenBlock() {
	if d.margin < 0 {
		d.margin = 0
	} else {
		d.margin += d.style.Indent
	}
}

func (d *dumper) blockSequence(items []value.Value, role role) {
	// A list below a key is not indented.
	if role == asItem || d.inMargin {
		d.deepenBlock()
	}
	for _, item := range items {
		d.bullet("-")
		d.node(item, asItem)
	}
}

func (d *dumper) blockMapping(pairs []value.Value) {
	d.deepenBlock()
	for pair := range slices.Chunk(pairs, 2) {
		if d.isSimpleKey(pair[0]) {
			d.newLine()
			d.node(pair[0], asSimpleKey)
			d.attach(":")
		} else {
			d.bullet("?")
			d.node(pair[0], inMapping)
			d.bullet(":")
		}
		d.node(pair[1], inMapping)
	}
}

func (d *dumper) isSimpleKey(key value.Value) bool {
	if tuple, ok := key.(value.Tuple); ok {
		shared := d.anchorOf(key)
		return len(tuple) == 0 || shared != nil && shared.written
	}
	s := d.represent(key)
	return len(s.text) <= longestSimpleKey && !hasBreak(s.text)
}
