package python

import (
	"math"
	"slices"
	"strings"

	"brine/internal/value"
)

// Compare applies ==, !=, <, <=, >, >=, in or not in.
func (rt *Runtime) Compare(op string, a, b value.Value) bool {
	switch op {
	case "==":
		return rt.Equal(a, b)
	case "!=":
		return !rt.Equal(a, b)
	case "in":
		return rt.Contains(b, a)
	case "not in":
		return !rt.Contains(b, a)
	}
	order := rt.Order(a, b)
	switch {
	case isNaN(a) || isNaN(b):
		return false
	case order == 0:
		return op == "<=" || op == ">="
	}
	return (order < 0) == (op[0] == '<')
}

func isNaN(v value.Value) bool {
	f, ok := v.(value.Float)
	return ok && math.IsNaN(float64(f))
}

// Equal is Python's ==. Beyond value.Equal, it knows the types of templates and pays for its work.
func (rt *Runtime) Equal(a, b value.Value) bool {
	rt.Enter()
	defer rt.Leave()
	a, b = Base(a), Base(b)
	if u, missing := b.(*Undefined); missing {
		a, b = u, a
	}
	switch x := a.(type) {
	case value.String:
		y, ok := b.(value.String)
		rt.Spend(min(len(x), len(y)) / 256)
		return ok && x == y
	case *Undefined:
		x.use()
		return IsUndefined(b)
	case *value.List:
		y, ok := b.(*value.List)
		return ok && (x == y || slices.EqualFunc(x.Items, y.Items, rt.Equal))
	case value.Tuple:
		y, ok := b.(value.Tuple)
		return ok && slices.EqualFunc(x, y, rt.Equal)
	case *value.Map:
		y, ok := b.(*value.Map)
		return ok && (x == y || rt.equalMaps(x, y))
	case Range:
		y, ok := b.(Range)
		return ok && slices.EqualFunc(rt.Items(x), rt.Items(y), rt.Equal)
	case *View:
		y, ok := b.(*View)
		return ok && (x == y || x.kind != valuesView && y.kind != valuesView &&
			x.dict.Len() == y.dict.Len() && len(rt.without(x, y)) == 0)
	}
	return value.Equal(a, b)
}

func (rt *Runtime) equalMaps(a, b *value.Map) bool {
	if a.Len() != b.Len() {
		return false
	}
	for key, x := range a.All() {
		if y, ok := b.GetKey(key); !ok || !rt.Equal(x, y) {
			return false
		}
	}
	return true
}

// without returns the items of a that are not in b.
func (rt *Runtime) without(a, b value.Value) []value.Value {
	return slices.DeleteFunc(slices.Clone(rt.Items(a)), func(item value.Value) bool { return rt.Contains(b, item) })
}

// Order compares as Python's < does, and fails where that does.
func (rt *Runtime) Order(a, b value.Value) int {
	rt.Enter()
	defer rt.Leave()
	a, b = Base(Defined(a)), Base(Defined(b))
	x, isSequence := value.Items(a)
	if y, ok := value.Items(b); isSequence && ok && a.TypeName() == b.TypeName() {
		for i := range min(len(x), len(y)) {
			if !rt.Equal(x[i], y[i]) {
				return rt.Order(x[i], y[i])
			}
		}
		return len(x) - len(y)
	}
	if s, ok := a.(value.String); ok {
		rt.Spend(len(s) / 256)
	}
	return Must(value.Compare(a, b))
}

// Sorted returns items in the order of their keys. Equal ones keep their order, also in reverse.
func (rt *Runtime) Sorted(items []value.Value, key func(value.Value) value.Value, reverse bool) []value.Value {
	type keyed struct {
		key   value.Value
		index int
	}
	keys := make([]keyed, len(items))
	for i, item := range items {
		keys[i] = keyed{key(item), i}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		switch order := rt.Order(a.key, b.key); {
		case order == 0:
			return a.index - b.index
		case reverse:
			return -order
		default:
			return order
		}
	})
	sorted := make([]value.Value, len(items))
	for i, k := range keys {
		sorted[i] = items[k.index]
	}
	return sorted
}

// Contains is Python's "item in container".
func (rt *Runtime) Contains(container, item value.Value) bool {
	switch c := Base(container).(type) {
	case value.String:
		rt.Spend(len(c) / 256)
		return strings.Contains(string(c), Text(item, "what is looked for in a text"))
	case value.Bytes:
		if part, ok := item.(value.Bytes); ok {
			rt.Spend(len(c) / 256)
			return strings.Contains(string(c), string(part))
		}
		Int(item, "what is looked for in bytes")
	case *value.Map:
		_, ok := rt.lookUp(c, item)
		return ok
	case *View:
		if c.kind == keysView || c.kind == setView {
			return rt.Contains(c.dict, item)
		}
	case *value.List:
		return rt.indexOf(c.Items, item) >= 0
	case Container:
		return Must(c.Contains(Base(Defined(item))))
	}
	next := rt.Iterate(container)
	for candidate, ok := next(); ok; candidate, ok = next() {
		if rt.Equal(candidate, item) {
			return true
		}
	}
	return false
}

func (rt *Runtime) indexOf(items []value.Value, item value.Value) int {
	text, isText := item.(value.String)
	for i, candidate := range items {
		// Short texts compare so fast that a long list of them must not use up the budget.
		if other, ok := candidate.(value.String); ok && isText && len(text) < 256 {
			if rt.Spend(i & 15 / 15); other == text {
				return i
			}
		} else if rt.Equal(candidate, item) {
			return i
		}
	}
	return -1
}

// lookUp finds a key in a dict. A leniently undefined key is not there.
func (rt *Runtime) lookUp(m *value.Map, key value.Value) (value.Value, bool) {
	if u, missing := key.(*Undefined); missing {
		u.use()
		return nil, false
	}
	return m.GetKey(rt.Key(key))
}
