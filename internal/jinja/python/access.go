package python

import (
	"strings"
	"unicode/utf8"

	"brine/internal/value"
)

// Attr is v.name: an attribute, or else an item.
func (rt *Runtime) Attr(v value.Value, name string) value.Value {
	if attr, ok := rt.OwnAttr(v, name); ok {
		return attr
	}
	switch v := v.(type) {
	case *value.Map:
		if item, ok := v.Get(name); ok {
			return item
		}
	case Indexer:
		if item, ok := found(v.Item(value.String(name))); ok {
			return item
		}
	}
	return rt.NoMember(v, value.String(name))
}

// Item is v[key]: an item, or else an attribute.
func (rt *Runtime) Item(v, key value.Value) value.Value {
	key = Base(key)
	if item, ok := rt.ownItem(v, key); ok {
		return item
	}
	if name, ok := key.(value.String); ok {
		if attr, ok := rt.OwnAttr(v, string(name)); ok {
			return attr
		}
	}
	return rt.NoMember(v, key)
}

func found(v value.Value, ok bool, err error) (value.Value, bool) {
	Check(err)
	return v, ok
}

// OwnAttr is Python's getattr().
func (rt *Runtime) OwnAttr(v value.Value, name string) (value.Value, bool) {
	if object, ok := Defined(v).(Attributer); ok {
		if attr, ok := found(object.Attr(name)); ok {
			return attr, true
		}
	}
	if method := findMethod(v, name); method != nil {
		return &boundMethod{method, v}, true
	}
	return numberAttr(v, name)
}

func (rt *Runtime) ownItem(v, key value.Value) (value.Value, bool) {
	if u, missing := key.(*Undefined); missing {
		u.use()
	}
	switch x := Base(Defined(v)).(type) {
	case *value.Map:
		if _, isTuple := key.(value.Tuple); isTuple {
			key = rt.Plain(key)
		}
		return x.GetKey(key)
	case Indexer:
		return found(x.Item(key))
	}
	i, ok := AsInt(key)
	if !ok || !IsSequence(v) {
		return nil, false
	}
	length := rt.Len(v)
	if i < 0 {
		i += length
	}
	if i < 0 || i >= length {
		return nil, false
	}
	switch x := Base(v).(type) {
	case value.String:
		return Like(v, substring(string(x), length, i, i+1)), true
	case value.Bytes:
		return value.Int(x[i]), true
	case Range:
		return value.Int(x.at(i)), true
	}
	items, _ := value.Items(Base(v))
	return items[i], true
}

// IsSequence says whether v's items have positions.
func IsSequence(v value.Value) bool {
	switch v.(type) {
	case value.String, Markup, value.Bytes, *value.List, value.Tuple, *NamedTuple, Range:
		return true
	}
	return false
}

// Width counts the characters of s.
func Width(s string) int { return utf8.RuneCountInString(s) }

// Head returns the first n characters of s.
func Head(s string, n int) string {
	for offset := range s {
		if n--; n < 0 {
			return s[:offset]
		}
	}
	return s
}

// substring cuts by characters from an s that has width of them.
func substring(s string, width, start, stop int) string {
	if width == len(s) {
		return s[start:stop]
	}
	return Head(s[len(Head(s, start)):], stop-start)
}

// Slice is v[start:stop:step], with None for a bound that is left out.
func (rt *Runtime) Slice(v, start, stop, step value.Value) value.Value {
	if !IsSequence(Defined(v)) {
		Fail("%s cannot be sliced", Describe(v))
	}
	length := rt.Len(v)
	picks := sliceRange(length, start, stop, step)
	switch x := Base(v).(type) {
	case value.String:
		return Like(v, rt.sliceText(string(x), length, picks))
	case value.Bytes:
		return value.Bytes(rt.sliceText(string(x), length, picks))
	case Range:
		return NewRange(x.at(picks.start), x.at(picks.stop), x.step*picks.step)
	}
	rt.SpendItems(picks.length)
	all, _ := value.Items(Base(v))
	items := make([]value.Value, picks.length)
	for i := range items {
		items[i] = all[picks.at(i)]
	}
	return sequenceLike(v, items)
}

func sequenceLike(model value.Value, items []value.Value) value.Value {
	if _, isList := model.(*value.List); isList {
		return value.NewList(items...)
	}
	return value.Tuple(items)
}

func (rt *Runtime) sliceText(s string, width int, picks Range) string {
	if picks.step == 1 {
		return substring(s, width, picks.start, picks.start+picks.length)
	}
	rt.Spend(width / 4)
	char := func(i int) string { return s[i : i+1] }
	if width != len(s) {
		checkItems(width)
		chars := strings.Split(s, "")
		char = func(i int) string { return chars[i] }
	}
	var b strings.Builder
	for i := range picks.length {
		b.WriteString(char(picks.at(i)))
	}
	return b.String()
}

// sliceRange returns the positions that a slice picks from length items.
func sliceRange(length int, start, stop, step value.Value) Range {
	stride := 1
	if step != nil {
		stride = Int(step, "a slice's step")
	}
	bound := func(v value.Value, otherwise, low, high int) int {
		if v == nil {
			return otherwise
		}
		i := Int(v, "a slice's bound")
		if i < 0 {
			i += length
		}
		return min(max(i, low), high)
	}
	if stride < 0 {
		return NewRange(bound(start, length-1, -1, length-1), bound(stop, -1, -1, length-1), stride)
	}
	return NewRange(bound(start, 0, 0, length), bound(stop, length, 0, length), stride)
}
