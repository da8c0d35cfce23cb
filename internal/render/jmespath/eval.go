package jmespath

import "brine/internal/value"

func itself(_ *run, v value.Value) value.Value { return v }

func then(first, second expr) expr {
	return func(r *run, v value.Value) value.Value { return second(r, first(r, v)) }
}

func field(key value.Value) expr {
	return func(_ *run, v value.Value) value.Value {
		m, _ := v.(*value.Map)
		item, _ := m.GetKey(key)
		return item
	}
}

func index(at int) expr {
	return func(_ *run, v value.Value) value.Value {
		items, _ := value.Items(v)
		if at >= len(items) || at < -len(items) {
			return nil
		}
		return items[(at+len(items))%len(items)]
	}
}

// overArray makes an expression that turns an array into another, and all else into null.
func overArray(convert func(r *run, items []value.Value) []value.Value) expr {
	return func(r *run, v value.Value) value.Value {
		if items, ok := r.items(v); ok {
			return value.NewList(convert(r, items)...)
		}
		return nil
	}
}

func project(each expr) expr {
	return overArray(func(r *run, items []value.Value) (results []value.Value) {
		for _, item := range items {
			if result := each(r, item); result != nil {
				results = append(results, result)
			}
		}
		return results
	})
}

func keeping(condition expr) expr {
	return overArray(func(r *run, items []value.Value) (kept []value.Value) {
		for _, item := range items {
			if isTrue(condition(r, item)) {
				kept = append(kept, item)
			}
		}
		return kept
	})
}

func flatten(r *run, v value.Value) value.Value {
	return overArray(func(r *run, items []value.Value) (flat []value.Value) {
		for _, item := range items {
			if inner, ok := r.items(item); ok {
				flat = append(flat, inner...)
			} else {
				flat = append(flat, item)
			}
		}
		return flat
	})(r, v)
}

func slice(start, stop, stride *int) expr {
	return overArray(func(r *run, items []value.Value) (part []value.Value) {
		step, lowest, highest := 1, 0, len(items)
		if stride != nil {
			step = *stride
		}
		if step == 0 {
			r.fail("the step of a slice cannot be 0")
			return nil
		}
		from, to := lowest, highest
		if step < 0 {
			lowest, highest = -1, len(items)-1
			from, to = highest, lowest
		}
		place := func(given *int, otherwise int) int {
			switch {
			case given == nil:
				return otherwise
			case *given < 0:
				return max(*given+len(items), lowest)
			}
			return min(*given, highest)
		}
		for i, to := place(start, from), place(stop, to); step > 0 && i < to || step < 0 && i > to; i += step {
			part = append(part, items[i])
		}
		return part
	})
}

func mapValues(_ *run, v value.Value) value.Value {
	m, ok := v.(*value.Map)
	if !ok {
		return nil
	}
	values := value.NewList()
	for _, item := range m.All() {
		values.Append(item)
	}
	return values
}

func evaluateAll(r *run, exprs []expr, v value.Value) []value.Value {
	results := make([]value.Value, len(exprs))
	for i, evaluate := range exprs {
		results[i] = evaluate(r, v)
	}
	return results
}

func selectList(items []expr) expr {
	return func(r *run, v value.Value) value.Value {
		if v == nil {
			return nil
		}
		return value.NewList(evaluateAll(r, items, v)...)
	}
}

func selectMap(keys []value.Value, items []expr) expr {
	return func(r *run, v value.Value) value.Value {
		if v == nil {
			return nil
		}
		m := value.NewMap(len(keys))
		for i, key := range keys {
			m.SetKey(key, items[i](r, v))
		}
		return m
	}
}

// isTrue differs from Python in that 0 is true.
func isTrue(v value.Value) bool { return value.Truth(v) || typeOf(v) == "number" }

func negation(inner expr) expr {
	return func(r *run, v value.Value) value.Value { return value.Bool(!isTrue(inner(r, v))) }
}

func logical(left, right expr, decisive bool) expr {
	return func(r *run, v value.Value) value.Value {
		if first := left(r, v); isTrue(first) == decisive {
			return first
		}
		return right(r, v)
	}
}

func comparison(left expr, operator string, right expr) expr {
	return func(r *run, v value.Value) value.Value {
		a, b := left(r, v), right(r, v)
		kind := typeOf(a)
		if operator == "==" || operator == "!=" {
			return value.Bool((kind == typeOf(b) && value.Equal(a, b)) == (operator == "=="))
		}
		if kind != typeOf(b) || kind != "number" && kind != "string" {
			return nil
		}
		order := value.Order(a, b)
		return value.Bool(order == 0 && len(operator) == 2 || order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>')
	}
}

// A lambda is the value of &expression.
type lambda struct{ evaluate expr }

func (*lambda) TypeName() string { return "expression" }

func reference(inner expr) expr {
	return func(*run, value.Value) value.Value { return &lambda{inner} }
}

func typeOf(v value.Value) string {
	switch v.(type) {
	case nil:
		return "null"
	case value.Bool:
		return "boolean"
	case value.Int, value.BigInt, value.Float:
		return "number"
	case value.String:
		return "string"
	case *value.List, value.Tuple:
		return "array"
	case *value.Map:
		return "object"
	}
	return v.TypeName()
}
