package filter

import (
	"errors"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

// Globals returns the functions that Salt gives every template.
func Globals() []jinja.Function {
	return []jinja.Function{
		global("raise", raise),
		global("odict", orderedDict),
		global("show_full_context", fullContext),
		{Name: "ifelse", Run: func(c *jinja.Call, args function.Args) (value.Value, error) {
			return evaluate(c, "match.ifelse", args)
		}},
	}
}

func global[A any](name string, run func(*jinja.Call, A) (value.Value, error)) jinja.Function {
	return jinja.Function{Name: name, Run: function.Declare(function.Info{Name: name}, run).Call}
}

// evaluate hands a call on to the execution function that does the same.
func evaluate(c *jinja.Call, name string, args function.Args) (value.Value, error) {
	args, err := c.PlainArgs(args)
	if err != nil {
		return nil, err
	}
	return hostOf(c).Evaluate(name, args)
}

type raiseArgs struct {
	Message value.Value `arg:"msg,required"`
}

func raise(c *jinja.Call, a raiseArgs) (value.Value, error) {
	message, err := c.Str(a.Message)
	if err != nil {
		return nil, err
	}
	return nil, errors.New(message)
}

// orderedDictArgs names its first parameter so that no keyword can be taken for it.
type orderedDictArgs struct {
	Pairs value.Value `arg:"(pairs)"`
	More  *value.Map  `arg:"keywords,keywords"`
}

func orderedDict(c *jinja.Call, a orderedDictArgs) (value.Value, error) {
	m := value.NewMap(0)
	m.Ordered = true
	if a.Pairs != nil {
		if _, err := callMethod(c, m, "update", function.Positional(a.Pairs)); err != nil {
			return nil, err
		}
	}
	m.Update(a.More)
	return m, nil
}

// callMethod is v.name(args), or None if v has no such method.
func callMethod(c *jinja.Call, v value.Value, name string, args function.Args) (value.Value, error) {
	attribute, err := c.Attr(v, name)
	if err != nil || jinja.IsUndefined(attribute) {
		return nil, err
	}
	return c.Invoke(attribute, args)
}

func fullContext(c *jinja.Call, _ struct{}) (value.Value, error) {
	all := value.NewMap(0)
	globals := c.Host.(jinja.Globals)
	for _, name := range globals.Names() {
		v, _, err := globals.Lookup(name)
		if err != nil {
			return nil, err
		}
		all.Set(name, v)
	}
	all.Update(c.Variables())
	var walk value.Walk
	return replaceLeaves(&walk, all, func(leaf value.Value) value.Value {
		if value.Hashable(leaf) {
			return leaf
		}
		return value.String(value.Repr(leaf))
	}), nil
}

// replaceLeaves copies v, converting whatever is not a list, tuple or map.
func replaceLeaves(walk *value.Walk, v value.Value, convert func(value.Value) value.Value) value.Value {
	if m, ok := v.(*value.Map); ok {
		walk.Enter(m.Len())
		defer walk.Leave()
		out := value.NewMap(m.Len())
		out.Ordered = m.Ordered
		for key, item := range m.All() {
			out.SetKey(convert(key), replaceLeaves(walk, item, convert))
		}
		return out
	}
	items, ok := value.Items(v)
	if !ok {
		return convert(v)
	}
	walk.Enter(len(items))
	defer walk.Leave()
	out := make([]value.Value, len(items))
	for i, item := range items {
		out[i] = replaceLeaves(walk, item, convert)
	}
	return value.NewList(out...)
}
