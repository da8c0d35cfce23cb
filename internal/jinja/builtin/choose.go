package builtin

import (
	"strings"

	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/value"
)

type converter = func(value.Value) value.Value

// getter follows an attribute argument: None, an index, or keys between dots.
// A fallback other than None stands in for what is missing.
func getter(e Env, attribute, fallback value.Value) converter {
	var path []value.Value
	if dotted, ok := python.AsText(attribute); ok {
		e.SpendItems(len(dotted))
		for part := range strings.SplitSeq(dotted, ".") {
			path = append(path, python.IndexOrName(part))
		}
	} else if attribute != nil {
		path = append(path, attribute)
	}
	return func(v value.Value) value.Value {
		e.Spend(1 + len(path))
		for _, key := range path {
			if v = e.Item(v, key); fallback != nil && python.IsUndefined(v) {
				v = fallback
			}
		}
		return v
	}
}

func mapped(next python.Iterator, convert converter) python.Iterator {
	return func() (value.Value, bool) {
		if item, ok := next(); ok {
			return convert(item), true
		}
		return nil, false
	}
}

// Kept yields the items of next that keep accepts.
func Kept(next python.Iterator, keep func(value.Value) bool) python.Iterator {
	return func() (value.Value, bool) {
		for {
			if item, ok := next(); !ok || keep(item) {
				return item, ok
			}
		}
	}
}

// applying reads the name of a filter or test, and its arguments, from args.
func applying(e Env, test bool, positional []value.Value, keywords *value.Map) converter {
	name := python.Text(positional[0], "the name of a filter or test")
	return func(v value.Value) value.Value {
		return e.Apply(name, test, v, function.Args{Positional: positional[1:], Keywords: keywords})
	}
}

func mapEach(e Env, v value.Value, a python.Args) value.Value {
	args := a.Args
	return later(e, func() python.Iterator {
		switch {
		case !e.Truth(v):
			return python.Over(nil)
		case len(args.Positional) > 0:
			return mapped(e.Iterate(v), applying(e, false, args.Positional, args.Keywords))
		}
		bound := python.Bind("map without a filter", "attribute default?", args)
		return mapped(e.Iterate(v), getter(e, bound.At(0), bound.At(1)))
	})
}

// choosing makes select, reject, selectattr and rejectattr.
func choosing(wanted, byAttribute bool) filterFunc {
	return func(e Env, v value.Value, a python.Args) value.Value {
		positional, keywords := a.Positional, a.Keywords
		return later(e, func() python.Iterator {
			if !e.Truth(v) {
				return python.Over(nil)
			}
			var attribute value.Value
			if byAttribute {
				if len(positional) == 0 {
					python.Fail("selectattr and rejectattr need the name of an attribute")
				}
				attribute, positional = positional[0], positional[1:]
			}
			get, test := getter(e, attribute, nil), python.Base
			if len(positional) > 0 {
				test = applying(e, true, positional, keywords)
			}
			return Kept(e.Iterate(v), func(item value.Value) bool { return e.Truth(test(get(item))) == wanted })
		})
	}
}
