package jinja

import (
	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/value"
)

// eval returns None for an expression that is left out.
func (r *render) eval(x syntax.Expr) value.Value {
	r.Enter()
	v := r.evalNode(x)
	r.Leave()
	return v
}

// evalAt also makes x the place of a fault in the use of its value.
func (r *render) evalAt(x syntax.Expr) value.Value {
	v := r.eval(x)
	r.pos = x.At()
	return v
}

func (r *render) test(x syntax.Expr) bool { return r.Truth(r.evalAt(x)) }

func (r *render) evalAll(xs []syntax.Expr) []value.Value {
	values := make([]value.Value, len(xs))
	for i, x := range xs {
		values[i] = r.eval(x)
	}
	return values
}

// evalOwner evaluates what an attribute or item is taken from.
func (r *render) evalOwner(x syntax.Expr) value.Value { return python.Defined(r.evalAt(x)) }

func (r *render) evalNode(expr syntax.Expr) value.Value {
	switch x := expr.(type) {
	case *syntax.Const:
		return x.Value
	case *syntax.Name:
		r.pos = x.Pos
		return r.lookUp(x.Name)
	case *syntax.Attr:
		v := r.evalOwner(x.X)
		r.pos = x.Pos
		return r.Attr(v, x.Name)
	case *syntax.Index:
		v, key := r.evalOwner(x.X), r.evalAt(x.Key)
		return r.Item(v, key)
	case *syntax.Slice:
		v, start, stop, step := r.evalOwner(x.X), r.eval(x.Start), r.eval(x.Stop), r.eval(x.Step)
		r.pos = x.Pos
		return r.Slice(v, start, stop, step)
	case *syntax.Call:
		callee, args := r.evalOwner(x.X), r.evalArgs(&x.Args)
		r.pos = x.Pos
		return r.invoke(callee, args)
	case *syntax.Apply:
		v, args := r.eval(x.X), r.evalArgs(&x.Args)
		r.pos = x.Pos
		return r.Apply(x.Name, x.Test, v, args)
	case *syntax.List:
		return value.NewList(r.evalAll(x.Items)...)
	case *syntax.Tuple:
		return value.Tuple(r.evalAll(x.Items))
	case *syntax.Dict:
		return r.evalDict(x)
	case *syntax.Unary:
		if x.Op == "not" {
			return value.Bool(!r.test(x.X))
		}
		return r.Unary(x.Op, r.evalAt(x.X))
	case *syntax.Binary:
		return r.evalBinary(x)
	case *syntax.Concat:
		items := r.evalAll(x.Items)
		r.pos = x.Pos
		return r.Join(items, value.String(""), r.scope.autoescape)
	case *syntax.Compare:
		return r.evalCompare(x)
	case *syntax.Cond:
		return r.evalCond(x)
	case *syntax.Capture:
		return r.marked(r.capture(true, func() { r.execIn(r.scope.child(), x.Body) }).Content)
	}
	return nil
}

func (r *render) evalDict(x *syntax.Dict) value.Value {
	m := value.NewMap(len(x.Keys))
	for i, key := range x.Keys {
		m.SetKey(r.Key(r.evalAt(key)), r.eval(x.Values[i]))
	}
	return m
}

func (r *render) evalBinary(x *syntax.Binary) value.Value {
	left := r.evalAt(x.X)
	if x.Op == "and" || x.Op == "or" {
		if r.Truth(left) == (x.Op == "or") {
			return left
		}
		return r.eval(x.Y)
	}
	right := r.eval(x.Y)
	r.pos = x.Pos
	return r.Binary(x.Op, left, right)
}

func (r *render) evalCompare(x *syntax.Compare) value.Value {
	left := r.eval(x.X)
	for _, link := range x.Links {
		right := r.eval(link.Y)
		if r.pos = link.Pos; !r.Compare(link.Op, left, right) {
			return value.Bool(false)
		}
		left = right
	}
	return value.Bool(true)
}

func (r *render) evalCond(x *syntax.Cond) value.Value {
	switch {
	case r.test(x.If):
		return r.eval(x.Then)
	case x.Else == nil:
		return python.Nothing("an inline if is false and has no else")
	}
	return r.eval(x.Else)
}

func (r *render) evalArgs(x *syntax.Args) function.Args {
	args := function.Args{Positional: r.evalAll(x.Positional)}
	if x.Star != nil {
		args.Positional = append(args.Positional, r.Items(r.evalAt(x.Star))...)
	}
	for _, keyword := range x.Keywords {
		addKeyword(&args, keyword.Name, r.evalAt(keyword.Value))
	}
	if x.DoubleStar != nil {
		v := r.evalOwner(x.DoubleStar)
		more, ok := v.(*value.Map)
		if !ok {
			python.Fail("** needs a dict, not %s", value.TypeName(v))
		}
		r.Spend(4 * more.Len())
		for key, item := range more.All() {
			addKeyword(&args, python.Text(key, "each key after **"), item)
		}
	}
	return args
}

func addKeyword(args *function.Args, name string, v value.Value) {
	if args.Keywords == nil {
		args.Keywords = value.NewMap(2)
	} else if args.Keywords.Has(name) {
		python.Fail("the argument %s is given twice", name)
	}
	args.Keywords.Set(name, v)
}

func (r *render) invoke(callee value.Value, args function.Args) value.Value {
	r.Spend(2)
	switch f := callee.(type) {
	case python.Callable:
		return f.Invoke(r.Runtime, args)
	case Callable:
		return r.received(f.Call(&r.call, args))
	}
	python.Fail("%s cannot be called", python.Describe(callee))
	return nil
}
