package python

import (
	"brine/internal/function"
	"brine/internal/value"
)

var dictMethods = []method{
	{"get", "key default?", dictGet},
	{"items", "", viewing(itemsView)},
	{"keys", "", viewing(keysView)},
	{"values", "", viewing(valuesView)},
	{"update", AnyArgs, func(rt *Runtime, self value.Value, a Args) value.Value {
		rt.Update(self.(*value.Map), a.Args)
		return nil
	}},
	{"setdefault", "key default?", dictSetDefault},
	{"pop", "key default?", dictPop},
	{"popitem", "last?", dictPopItem},
	{"copy", "", func(rt *Runtime, self value.Value, _ Args) value.Value {
		rt.Spend(2 * rt.Len(self))
		return self.(*value.Map).Clone()
	}},
	{"clear", "", func(_ *Runtime, self value.Value, _ Args) value.Value {
		*self.(*value.Map) = value.Map{}
		return nil
	}},
	{"fromkeys", "iterable value?", func(rt *Runtime, _ value.Value, a Args) value.Value {
		return rt.FromKeys(a.At(0), a.At(1))
	}},
}

func viewing(kind viewKind) func(*Runtime, value.Value, Args) value.Value {
	return func(rt *Runtime, self value.Value, _ Args) value.Value { return &View{rt, self.(*value.Map), kind} }
}

func dictGet(rt *Runtime, self value.Value, a Args) value.Value {
	if item, ok := rt.lookUp(self.(*value.Map), a.At(0)); ok {
		return item
	}
	return a.At(1)
}

func dictSetDefault(rt *Runtime, self value.Value, a Args) value.Value {
	item := dictGet(rt, self, a)
	m, key := self.(*value.Map), rt.Key(a.At(0))
	m.SetAt(key, item, m.Pos(key))
	return item
}

func dictPop(rt *Runtime, self value.Value, a Args) value.Value {
	item := dictGet(rt, self, a)
	if !self.(*value.Map).DeleteKey(rt.Key(a.At(0))) && !a.Given(1) {
		Fail("pop finds no key %s", rt.Repr(a.At(0)))
	}
	return item
}

// dictPopItem takes OrderedDict's argument, as data from YAML has that type in Python.
func dictPopItem(rt *Runtime, self value.Value, a Args) value.Value {
	m, keys := self.(*value.Map), rt.Items(self)
	if len(keys) == 0 {
		Fail("popitem finds the dict empty")
	}
	key := keys[0]
	if rt.Truth(a.Or(0, value.Bool(true))) {
		key = keys[len(keys)-1]
	}
	item, _ := m.GetKey(key)
	m.DeleteKey(key)
	return value.Tuple{key, item}
}

// FromKeys is dict.fromkeys.
func (rt *Runtime) FromKeys(keys, item value.Value) *value.Map {
	m := value.NewMap(0)
	for _, key := range rt.Items(keys) {
		rt.Spend(4)
		m.SetKey(rt.Key(key), item)
	}
	return m
}

// Update is dict.update: it takes a dict or pairs, and keywords.
func (rt *Runtime) Update(m *value.Map, args function.Args) {
	if len(args.Positional) > 1 {
		Fail("a dict is filled from one argument, not %d", len(args.Positional))
	}
	for _, from := range args.Positional {
		if other, ok := Defined(from).(*value.Map); ok {
			rt.Spend(2 * other.Len())
			m.Update(other)
			continue
		}
		for _, pair := range rt.Items(from) {
			rt.Spend(4)
			items := rt.Unpack(pair, 2)
			m.SetKey(rt.Key(items[0]), items[1])
		}
	}
	m.Update(args.Keywords)
}

// Unpack returns v's items, of which there must be n.
func (rt *Runtime) Unpack(v value.Value, n int) []value.Value {
	items := rt.Items(v)
	if len(items) != n {
		Fail("cannot unpack %s of length %d into %d values", Describe(v), len(items), n)
	}
	return items
}
