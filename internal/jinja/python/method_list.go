package python

import (
	"slices"

	"brine/internal/function"
	"brine/internal/value"
)

// sequenceMethods is how many of listMethods a tuple has too.
const sequenceMethods = 2

var listMethods = []method{
	{"count", "value", sequenceCount},
	{"index", "value start? stop?", sequenceIndex},
	{"append", "object", changing(func(_ *Runtime, l *value.List, a Args) { l.Append(a.At(0)) })},
	{"extend", "iterable", changing(func(rt *Runtime, l *value.List, a Args) { l.Append(rt.Items(a.At(0))...) })},
	{"insert", "index object", changing(listInsert)},
	{"remove", "value", changing(listRemove)},
	{"clear", "", changing(func(_ *Runtime, l *value.List, _ Args) { l.Items = nil })},
	{"reverse", "", changing(func(rt *Runtime, l *value.List, _ Args) { slices.Reverse(rt.Items(l)) })},
	{"sort", "key? reverse?", changing(listSort)},
	{"pop", "index?", listPop},
	{"copy", "", func(rt *Runtime, self value.Value, _ Args) value.Value {
		return value.NewList(slices.Clone(rt.Items(self))...)
	}},
}

// changing makes a method that changes its list and returns None.
func changing(change func(*Runtime, *value.List, Args)) func(*Runtime, value.Value, Args) value.Value {
	return func(rt *Runtime, self value.Value, a Args) value.Value {
		list := self.(*value.List)
		list.Places = nil
		change(rt, list, a)
		checkItems(len(list.Items))
		return nil
	}
}

func sequenceCount(rt *Runtime, self value.Value, a Args) value.Value {
	count := value.Int(0)
	for _, item := range rt.Items(self) {
		if rt.Equal(item, a.At(0)) {
			count++
		}
	}
	return count
}

func sequenceIndex(rt *Runtime, self value.Value, a Args) value.Value {
	items := rt.Items(self)
	part := sliceRange(len(items), a.At(1), a.At(2), nil)
	i := rt.indexOf(items[part.start:part.start+part.length], a.At(0))
	if i < 0 {
		Fail("%s is not in the %s", rt.Repr(a.At(0)), self.TypeName())
	}
	return value.Int(part.start + i)
}

func listInsert(rt *Runtime, l *value.List, a Args) {
	i := sliceRange(len(l.Items), value.Int(a.Int(0)), nil, nil).start
	rt.Spend((len(l.Items) - i) / 32)
	l.Items = slices.Insert(l.Items, i, a.At(1))
}

func listRemove(rt *Runtime, l *value.List, a Args) {
	i := rt.indexOf(l.Items, a.At(0))
	if i < 0 {
		Fail("%s is not in the list", rt.Repr(a.At(0)))
	}
	rt.removeAt(l, i)
}

func (rt *Runtime) removeAt(l *value.List, i int) {
	rt.Spend((len(l.Items) - i) / 32)
	l.Items, l.Places = slices.Delete(l.Items, i, i+1), nil
}

func listPop(rt *Runtime, self value.Value, a Args) value.Value {
	l, i := self.(*value.List), a.IntOr(0, -1)
	if i < 0 {
		i += len(l.Items)
	}
	if i < 0 || i >= len(l.Items) {
		Fail("pop finds no item %d in a list of %d", a.IntOr(0, -1), len(l.Items))
	}
	item := l.Items[i]
	rt.removeAt(l, i)
	return item
}

func listSort(rt *Runtime, l *value.List, a Args) {
	key := Base
	if a.At(0) != nil {
		callable, ok := Defined(a.At(0)).(Callable)
		if !ok {
			Fail("the key of sort must be a macro or a method, not %s", value.TypeName(a.At(0)))
		}
		key = func(item value.Value) value.Value {
			return callable.Invoke(rt, function.Args{Positional: []value.Value{item}})
		}
	}
	l.Items = rt.Sorted(slices.Clone(l.Items), key, rt.Truth(a.At(1)))
}
