package python

import (
	"unicode/utf8"

	"brine/internal/value"
)

// Iterator returns the next item, or false at the end.
type Iterator func() (value.Value, bool)

// Over returns an iterator of items.
func Over(items []value.Value) Iterator { return overList(&value.List{Items: items}) }

// overList sees the items that are added on the way, as Python does.
func overList(list *value.List) Iterator {
	i := 0
	return func() (value.Value, bool) {
		if i >= len(list.Items) {
			return nil, false
		}
		i++
		return list.Items[i-1], true
	}
}

func counted(n int, item func(i int) int) Iterator {
	i := -1
	return func() (value.Value, bool) {
		if i++; i >= n {
			return nil, false
		}
		return value.Int(item(i)), true
	}
}

// CanIterate says whether a loop can go through v.
func CanIterate(v value.Value) bool {
	switch v := Base(v).(type) {
	case *Undefined:
		v.use()
		return true
	case value.String, value.Bytes, value.Tuple, *value.List, *value.Map, Range, *View, *Generator, Iterable:
		return true
	}
	return false
}

// Iterate is Python's iter().
func (rt *Runtime) Iterate(v value.Value) Iterator {
	switch v := Base(v).(type) {
	case *value.List:
		return overList(v)
	case value.Tuple:
		return Over(v)
	case *Generator:
		return v.next
	case Range:
		return counted(rt.Len(v), v.at)
	case value.Bytes:
		return counted(len(v), func(i int) int { return int(v[i]) })
	case value.String:
		return func() (value.Value, bool) {
			_, size := utf8.DecodeRuneInString(string(v))
			char := v[:size]
			v = v[size:]
			return char, size > 0
		}
	}
	return Over(rt.Items(v))
}

// Items is Python's list(), without a copy: the caller must not change the slice.
func (rt *Runtime) Items(v value.Value) []value.Value {
	var items []value.Value
	switch v := Base(v).(type) {
	case *value.List:
		items = v.Items
	case value.Tuple:
		items = v
	case *value.Map:
		items = v.Keys()
	case *View:
		rt.Spend(v.dict.Len())
		items = v.items()
	case Iterable:
		items = Must(v.Items())
	case *Undefined:
		v.use()
	case value.String, value.Bytes, Range, *Generator:
		return rt.Drain(rt.Iterate(v))
	default:
		Fail("%s is not iterable", Describe(v))
	}
	rt.SpendItems(len(items))
	return items
}

// Drain returns all that next still yields.
func (rt *Runtime) Drain(next Iterator) []value.Value {
	var items []value.Value
	for item, ok := next(); ok; item, ok = next() {
		items = append(items, item)
		rt.Spend(2)
		checkItems(len(items))
	}
	return items
}

// Len is Python's len().
func (rt *Runtime) Len(v value.Value) int {
	switch v := Base(v).(type) {
	case value.String:
		width := Width(string(v))
		rt.Spend(len(v)/64 + (len(v)-width)/8) // wide characters are slower to count
		return width
	case value.Bytes:
		return len(v)
	case *value.List:
		return len(v.Items)
	case value.Tuple:
		return len(v)
	case *value.Map:
		return v.Len()
	case *View:
		return v.dict.Len()
	case Range:
		checkItems(v.length)
		return v.length
	case Iterable, *Undefined:
		return len(rt.Items(v))
	case *Generator:
		Fail("a generator has no length; put |list after the filter that makes it")
	}
	Fail("%s has no length", Describe(v))
	return 0
}

// Describe names v's type for a message.
func Describe(v value.Value) string {
	if v == nil {
		return "'None'"
	}
	return "'" + v.TypeName() + " object'"
}
