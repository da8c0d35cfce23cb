package builtin

import (
	"math/rand/v2"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/value"
)

// GlobalNames lists the names that Global knows.
func GlobalNames() []string {
	return []string{"range", "dict", "namespace", "cycler", "joiner", "lipsum"}
}

// Global returns one of Jinja's global functions, or nil.
func Global(name string) value.Value {
	switch name {
	case "range":
		return &python.Function{Name: name, Params: "start stop? step?", Run: newRange}
	case "dict":
		return dictType{}
	case "namespace":
		return &python.Function{Name: name, Params: python.AnyArgs, Run: newNamespace}
	case "cycler":
		return &python.Function{Name: name, Params: python.AnyArgs, Run: newCycler}
	case "joiner":
		return &python.Function{Name: name, Params: "sep?", Run: newJoiner}
	case "lipsum":
		return &python.Function{Name: name, Params: "n? html? min? max?", Run: lipsum}
	}
	return nil
}

func newRange(rt *python.Runtime, a python.Args) value.Value {
	r := python.NewRange(0, a.Int(0), 1)
	if a.Given(1) {
		r = python.NewRange(a.Int(0), a.Int(1), a.IntOr(2, 1))
	}
	rt.Len(r) // refuses one that is too long
	return r
}

// dictType is the function dict, which also has fromkeys.
type dictType struct{}

func (dictType) TypeName() string { return "type" }
func (dictType) String() string   { return "<class 'dict'>" }

func (dictType) Invoke(rt *python.Runtime, args function.Args) value.Value {
	m := value.NewMap(0)
	rt.Update(m, args)
	return m
}

func (dictType) Attr(name string) (value.Value, bool, error) {
	return &python.Function{Name: name, Params: "iterable value?", Run: func(rt *python.Runtime, a python.Args) value.Value {
		return rt.FromKeys(a.At(0), a.At(1))
	}}, name == "fromkeys", nil
}

// Namespace is the one object whose attributes a template can set.
type Namespace struct {
	rt    *python.Runtime
	attrs *value.Map
}

func newNamespace(rt *python.Runtime, a python.Args) value.Value {
	ns := &Namespace{rt, value.NewMap(0)}
	rt.Update(ns.attrs, a.Args)
	return ns
}

func (*Namespace) TypeName() string   { return "Namespace" }
func (ns *Namespace) String() string  { return "<Namespace " + ns.rt.InnerRepr(ns.attrs) + ">" }
func (ns *Namespace) Names() []string { return ns.attrs.Names() }

// Set gives an attribute a value.
func (ns *Namespace) Set(name string, v value.Value) { ns.attrs.Set(name, v) }

func (ns *Namespace) Attr(name string) (value.Value, bool, error) {
	v, ok := ns.attrs.Get(name)
	return v, ok, nil
}

type cycler struct {
	items value.Tuple
	pos   int
}

func newCycler(_ *python.Runtime, a python.Args) value.Value {
	python.FailKeywords("cycler", a.Keywords, nil)
	if len(a.Positional) == 0 {
		python.Fail("cycler needs at least one item")
	}
	return &cycler{items: a.Positional}
}

func (*cycler) TypeName() string { return "Cycler" }

func (c *cycler) Attr(name string) (value.Value, bool, error) {
	switch name {
	case "current":
		return c.items[c.pos], true, nil
	case "items":
		return c.items, true, nil
	case "pos":
		return value.Int(c.pos), true, nil
	case "next":
		return &python.Function{Name: name, Run: c.next}, true, nil
	case "reset":
		return &python.Function{Name: name, Run: c.reset}, true, nil
	}
	return nil, false, nil
}

func (c *cycler) next(*python.Runtime, python.Args) value.Value {
	item := c.items[c.pos]
	c.pos = (c.pos + 1) % len(c.items)
	return item
}

func (c *cycler) reset(*python.Runtime, python.Args) value.Value {
	c.pos = 0
	return nil
}

func newJoiner(_ *python.Runtime, a python.Args) value.Value {
	separator, next := a.Or(0, value.String(", ")), value.Value(value.String(""))
	return &python.Function{Name: "joiner", Run: func(*python.Runtime, python.Args) value.Value {
		current := next
		next = separator
		return current
	}}
}

func lipsum(rt *python.Runtime, a python.Args) value.Value {
	words := strings.Fields(`lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor
		incididunt ut labore et dolore magna aliqua enim ad minim veniam quis nostrud exercitation`)
	least, most := a.IntOr(2, 20), a.IntOr(3, 100)
	if least < 0 || most <= least {
		python.Fail("lipsum needs a max above its min")
	}
	like, opening, closing, between := value.Value(python.Markup("")), "<p>", ".</p>", "\n"
	if !rt.Truth(a.Or(1, value.Bool(true))) {
		like, opening, closing, between = nil, "", ".", "\n\n"
	}
	b := rt.NewBuilder()
	for range a.IntOr(0, 5) {
		b.Add(opening, python.Capitalize(words[rand.IntN(len(words))]))
		for range least + rand.IntN(most-least) - 1 {
			b.Add(" ", words[rand.IntN(len(words))])
		}
		b.Add(closing, between)
	}
	return python.Like(like, strings.TrimSuffix(b.String(), between))
}
