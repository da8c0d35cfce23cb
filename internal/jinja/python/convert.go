package python

import (
	"slices"
	"strconv"
	"strings"

	"brine/internal/value"
)

// Truth is Python's bool().
func (rt *Runtime) Truth(v value.Value) bool {
	if b, ok := v.(value.Bool); ok {
		return bool(b)
	}
	switch v.(type) {
	case *Undefined, Markup, Range, *View, Iterable:
		return rt.Len(v) > 0
	}
	return value.Truth(v)
}

// Str is Python's str().
func (rt *Runtime) Str(v value.Value) string {
	switch v := v.(type) {
	case value.String:
		return string(v)
	case value.Int:
		return strconv.FormatInt(int64(v), 10)
	case Markup:
		return string(v)
	case *Undefined:
		v.use()
		return ""
	case Rendered:
		return v.Output()
	}
	return rt.Repr(v)
}

// Repr is Python's repr().
func (rt *Runtime) Repr(v value.Value) string {
	var walk value.Walk
	rt.weigh(&walk, v)
	s := value.Repr(v)
	rt.SpendText(len(s))
	return s
}

// weigh pays for a pass over v before it is made, and returns about how long v is as text.
func (rt *Runtime) weigh(walk *value.Walk, v value.Value) int {
	rt.Spend(2)
	items, _ := value.Items(v)
	switch v := v.(type) {
	case value.String:
		rt.Spend(len(v) / 4)
		return len(v)
	case value.Bytes:
		return rt.weigh(walk, value.String(v))
	case value.BigInt:
		rt.Spend(v.BitLen() / 8)
		return v.BitLen() / 3
	case Markup, *NamedTuple:
		return rt.weigh(walk, Base(v))
	case *View:
		items = v.items()
	}
	dict, _ := v.(*value.Map)
	walk.Enter(len(items) + dict.Len())
	size := 2
	for _, item := range items {
		size += rt.weigh(walk, item)
		checkText(size)
	}
	for key, item := range dict.All() {
		size += rt.weigh(walk, key) + rt.weigh(walk, item)
		checkText(size)
	}
	walk.Leave()
	return size
}

// InnerRepr prints what an object holds. Objects may hold themselves, so those far inside others print as dots.
func (rt *Runtime) InnerRepr(v value.Value) (s string) {
	const shown = 4
	s = "..."
	if rt.printing++; rt.printing <= shown {
		// This may run outside a render. Inside one, a spent budget fails again at the next step.
		_ = Catch(func() {
			s = rt.Repr(v)
			rt.Spend(len(s)) // weigh could not see it
		})
	}
	rt.printing--
	return s
}

// Join puts separator between the items' texts. If escape is set and any of
// them is Markup, the others are escaped and the result is Markup.
func (rt *Runtime) Join(items []value.Value, separator value.Value, escape bool) value.Value {
	isSafe := func(v value.Value) bool { _, ok := Safe(v); return ok }
	text := rt.Str
	if escape = escape && (isSafe(separator) || slices.ContainsFunc(items, isSafe)); escape {
		text = func(v value.Value) string { return string(rt.Escape(v)) }
	}
	parts, between, size := make([]string, len(items)), text(separator), 0
	for i, item := range items {
		parts[i] = text(item)
		size += len(parts[i]) + len(between)
		checkText(size)
	}
	rt.Spend(len(items) + size/64)
	if escape {
		return Markup(strings.Join(parts, between))
	}
	return value.String(strings.Join(parts, between))
}

// Key returns v as a dict holds it, or fails if it cannot be a key.
func (rt *Runtime) Key(v value.Value) value.Value {
	if s, ok := v.(value.String); ok {
		rt.Spend(len(s) / 64)
		return v
	}
	if v = rt.Plain(v); !value.Hashable(v) {
		Fail("%s cannot be a dict's key", Describe(v))
	}
	return v
}

// Plain replaces what exists only in templates by plain values. What needs no change is returned itself.
func (rt *Runtime) Plain(v value.Value) value.Value {
	var walk value.Walk
	plain, _ := rt.plain(&walk, v)
	return plain
}

func (rt *Runtime) plain(walk *value.Walk, v value.Value) (plain value.Value, changed bool) {
	switch x := Defined(v).(type) {
	case value.String:
	case Markup, Rendered:
		return value.String(rt.Str(v)), true
	case *NamedTuple:
		items, _ := rt.plainItems(walk, x.items)
		return value.Tuple(items), true
	case *Generator, *View, Range:
		items, _ := rt.plainItems(walk, rt.Items(v))
		return value.NewList(items...), true
	case value.Tuple:
		if items, changed := rt.plainItems(walk, x); changed {
			return value.Tuple(items), true
		}
	case *value.List:
		if items, changed := rt.plainItems(walk, x.Items); changed {
			return value.NewList(items...), true
		}
	case *value.Map:
		return rt.plainMap(walk, x)
	}
	return v, false
}

func (rt *Runtime) plainItems(walk *value.Walk, items []value.Value) (_ []value.Value, changed bool) {
	walk.Enter(len(items))
	defer walk.Leave()
	rt.SpendItems(len(items))
	for i, item := range items {
		if plain, differs := rt.plain(walk, item); differs {
			if !changed {
				items, changed = slices.Clone(items), true
			}
			items[i] = plain
		}
	}
	return items, changed
}

func (rt *Runtime) plainMap(walk *value.Walk, m *value.Map) (_ *value.Map, changed bool) {
	walk.Enter(m.Len())
	defer walk.Leave()
	rt.SpendItems(m.Len())
	for key, item := range m.All() {
		if plain, differs := rt.plain(walk, item); differs {
			if !changed {
				m, changed = m.Clone(), true
			}
			m.SetAt(key, plain, m.Pos(key))
		}
	}
	return m, changed
}
