package builtin

import (
	"math/rand/v2"
	"slices"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

func length(e Env, v value.Value, _ python.Args) value.Value { return value.Int(e.Len(v)) }

func toList(e Env, v value.Value, _ python.Args) value.Value {
	return value.NewList(slices.Clone(e.Items(v))...)
}

// later makes a generator whose work begins, and may fail, only when its first item is asked for.
func later(e Env, begin func() python.Iterator) value.Value {
	var next python.Iterator
	return e.Generate(func() (value.Value, bool) {
		if next == nil {
			next = begin()
		}
		return next()
	})
}

func items(e Env, v value.Value, _ python.Args) value.Value {
	return later(e, func() python.Iterator {
		if python.IsUndefined(v) {
			return python.Over(nil)
		}
		return python.Over(pairs(e, v, "items"))
	})
}

func pairs(e Env, v value.Value, filter string) []value.Value {
	if !is[*value.Map](python.Defined(v)) {
		python.Fail("%s needs a dict, not %s", filter, value.TypeName(v))
	}
	return e.Items(e.CallMethod(v, "items"))
}

func noItem(e Env, which string) value.Value {
	return e.Undefined("there is no " + which + " item: the sequence is empty")
}

func first(e Env, v value.Value, _ python.Args) value.Value {
	if item, ok := e.Iterate(v)(); ok {
		return item
	}
	return noItem(e, "first")
}

func last(e Env, v value.Value, _ python.Args) value.Value {
	return pick(e, v, "last", func(n int) int { return n - 1 })
}

func random(e Env, v value.Value, _ python.Args) value.Value { return pick(e, v, "random", rand.IntN) }

func pick(e Env, v value.Value, which string, index func(length int) int) value.Value {
	n := e.Len(v)
	switch {
	case n == 0:
		return noItem(e, which)
	case python.IsSequence(v):
		return e.Item(v, value.Int(index(n)))
	}
	return e.Items(v)[index(n)]
}

func reverse(e Env, v value.Value, _ python.Args) value.Value {
	if _, isText := python.AsText(v); isText {
		return e.Slice(v, nil, nil, value.Int(-1))
	}
	reversed := slices.Clone(e.Items(v))
	slices.Reverse(reversed)
	if is[*python.Generator](v) {
		return value.NewList(reversed...)
	}
	return e.Generate(python.Over(reversed))
}

func join(e Env, v value.Value, a python.Args) value.Value {
	parts := e.Items(v)
	if a.At(1) != nil {
		parts = e.Drain(mapped(python.Over(parts), getter(e, a.At(1), nil)))
	}
	return e.Join(parts, a.Or(0, value.String("")), e.Autoescape())
}

func sum(e Env, v value.Value, a python.Args) value.Value {
	total, get := a.Or(1, value.Int(0)), getter(e, a.At(0), nil)
	if _, isText := python.AsText(total); isText {
		python.Fail("sum does not add texts; use join")
	}
	for _, item := range e.Items(v) {
		total = e.Binary("+", total, get(item))
	}
	return total
}

func batch(e Env, v value.Value, a python.Args) value.Value {
	return later(e, func() python.Iterator {
		var rows []value.Value
		size := a.Int(0)
		if size < 1 {
			python.Fail("the size of a batch must be at least 1")
		}
		for row := range slices.Chunk(slices.Clone(e.Items(v)), size) {
			if a.At(1) != nil {
				e.SpendItems(size)
				row = append(row, slices.Repeat([]value.Value{a.At(1)}, size-len(row))...)
			}
			e.Spend(2)
			rows = append(rows, value.NewList(row...))
		}
		return python.Over(rows)
	})
}

func slice(e Env, v value.Value, a python.Args) value.Value {
	return later(e, func() python.Iterator {
		all, count := e.Items(v), a.Int(0)
		if count == 0 {
			python.Fail("slice cannot make 0 slices")
		}
		e.SpendItems(max(count, 0))
		var columns []value.Value
		size, longer := len(all)/count, len(all)%count
		for i := range count {
			e.Spend(2)
			column := slices.Clone(all[i*size+min(i, longer) : (i+1)*size+min(i+1, longer)])
			if a.At(1) != nil && i >= longer {
				column = append(column, a.At(1))
			}
			columns = append(columns, value.NewList(column...))
		}
		return python.Over(columns)
	})
}
