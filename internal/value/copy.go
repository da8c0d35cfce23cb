package value

import (
	"slices"
	"sync"
)

// Copy returns v with no list or map in common with it.
func Copy(v Value) Value {
	var walk Walk
	return walk.copy(v)
}

// Copy returns m with no list or map in common with it.
func (m *Map) Copy() *Map {
	var walk Walk
	return walk.copyMap(m)
}

func (w *Walk) copy(v Value) Value {
	switch v := v.(type) {
	case *List:
		return &List{Items: w.copyItems(v.Items), Places: slices.Clip(v.Places)}
	case Tuple:
		return Tuple(w.copyItems(v))
	case *Map:
		return w.copyMap(v)
	case lazy:
		return lazy(sync.OnceValue(func() Value { return Copy(v()) }))
	}
	return v
}

func (w *Walk) copyMap(m *Map) *Map {
	w.Enter(m.Len())
	defer w.Leave()
	return m.mapValues(w.copy)
}

func (w *Walk) copyItems(items []Value) []Value {
	w.Enter(len(items))
	defer w.Leave()
	out := make([]Value, len(items))
	for i, item := range items {
		out[i] = w.copy(item)
	}
	return out
}
