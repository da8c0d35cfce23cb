package python

import (
	"slices"
	"strings"

	"brine/internal/value"
)

// Binary applies +, -, *, /, //, % or **.
func (rt *Runtime) Binary(op string, a, b value.Value) value.Value {
	if IsNumber(a) && IsNumber(b) {
		return rt.arithmetic(op, a, b)
	}
	var result value.Value
	switch Defined(a); op {
	case "+":
		result = rt.add(a, b)
	case "-":
		result = rt.subtract(a, b)
	case "*":
		if result = rt.repeat(a, b); result == nil {
			result = rt.repeat(b, a)
		}
	case "%":
		result = rt.percent(a, b)
	}
	if result == nil {
		failOperands(op, a, Defined(b))
	}
	return result
}

func failOperands(op string, a, b value.Value) {
	hint := ""
	_, leftIsText := AsText(a)
	if _, rightIsText := AsText(b); op == "+" && leftIsText != rightIsText {
		hint = "; ~ joins any values as text"
	}
	Fail("unsupported operand types for %s: %s and %s%s", op, value.TypeName(a), value.TypeName(b), hint)
}

// add, subtract, repeat and percent return nil for operands that do not suit.
func (rt *Runtime) add(a, b value.Value) value.Value {
	if value.TypeName(Base(a)) != value.TypeName(Base(b)) {
		return nil
	}
	switch x := Base(a).(type) {
	case value.String:
		return rt.Join([]value.Value{a, b}, value.String(""), true)
	case value.Bytes:
		if y, ok := b.(value.Bytes); ok {
			rt.SpendText(len(x) + len(y))
			return x + y
		}
	case *value.List, value.Tuple:
		left, right := rt.Items(a), rt.Items(b)
		checkItems(len(left) + len(right))
		return sequenceLike(a, slices.Concat(left, right))
	}
	return nil
}

func (rt *Runtime) subtract(a, b value.Value) value.Value {
	isSet := func(v value.Value) bool { view, ok := v.(*View); return ok && view.kind != valuesView }
	if !isSet(a) && !isSet(b) {
		return nil
	}
	left := value.NewMap(0)
	for _, item := range rt.Items(a) {
		left.SetKey(rt.Key(item), nil)
	}
	for _, item := range rt.Items(b) {
		left.DeleteKey(rt.Key(item))
	}
	return &View{rt, left, setView}
}

func (rt *Runtime) repeat(v, times value.Value) value.Value {
	n, ok := AsInt(times)
	if !ok {
		return nil
	}
	switch x := Base(v).(type) {
	case value.String:
		return Like(v, rt.Repeat(string(x), n))
	case value.Bytes:
		return value.Bytes(rt.Repeat(string(x), n))
	case *value.List, value.Tuple:
		items := rt.Items(v)
		size := product(len(items), n)
		rt.SpendItems(size)
		return sequenceLike(v, slices.Repeat(items, min(max(n, 0), size)))
	}
	return nil
}

// Repeat is s * n.
func (rt *Runtime) Repeat(s string, n int) string {
	rt.SpendText(product(len(s), n))
	return strings.Repeat(s, max(n, 0))
}

// Unary applies - or +.
func (rt *Runtime) Unary(op string, v value.Value) value.Value {
	if !IsNumber(Defined(v)) {
		Fail("unsupported operand type for %s: %s", op, value.TypeName(v))
	}
	if op == "-" {
		return rt.arithmetic("*", v, value.Int(-1))
	}
	return rt.arithmetic("*", v, value.Int(1))
}
