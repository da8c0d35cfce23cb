package builtin

import (
	"brine/internal/jinja/python"
	"brine/internal/value"
)

var tests = []Filter{
	{"defined", "", plainTest(func(v value.Value) bool { return !python.IsUndefined(v) })},
	{"undefined", "", plainTest(python.IsUndefined)},
	{"none", "", plainTest(func(v value.Value) bool { return v == nil })},
	{"true", "", plainTest(func(v value.Value) bool { return v == value.Bool(true) })},
	{"false", "", plainTest(func(v value.Value) bool { return v == value.Bool(false) })},
	{"boolean", "", plainTest(is[value.Bool])},
	{"integer", "", plainTest(func(v value.Value) bool { return is[value.Int](v) || is[value.BigInt](v) })},
	{"float", "", plainTest(is[value.Float])},
	{"number", "", plainTest(python.IsNumber)},
	{"string", "", plainTest(func(v value.Value) bool { return is[value.String](python.Base(v)) })},
	{"mapping", "", plainTest(is[*value.Map])},
	{"iterable", "", plainTest(python.CanIterate)},
	{"sequence", "", plainTest(isSequence)},
	{"escaped", "", plainTest(isSafe)},
	{"callable", "", func(e Env, v value.Value, _ python.Args) value.Value { return value.Bool(e.CanCall(v)) }},
	{"sameas", "other", sameAs},
	{"lower", "", textTest(python.IsLower)},
	{"upper", "", textTest(python.IsUpper)},
	{"odd", "", leaves(1)},
	{"even", "", leaves(0)},
	{"divisibleby", "num", leaves(0)},
	{"filter", "", exists(false)},
	{"test", "", exists(true)},
	{"in", "seq", comparing("in")},
	{"==", "b", comparing("==")},
	{"eq", "b", comparing("==")},
	{"equalto", "b", comparing("==")},
	{"!=", "b", comparing("!=")},
	{"ne", "b", comparing("!=")},
	{"<", "b", comparing("<")},
	{"lt", "b", comparing("<")},
	{"lessthan", "b", comparing("<")},
	{"<=", "b", comparing("<=")},
	{"le", "b", comparing("<=")},
	{">", "b", comparing(">")},
	{"gt", "b", comparing(">")},
	{"greaterthan", "b", comparing(">")},
	{">=", "b", comparing(">=")},
	{"ge", "b", comparing(">=")},
}

func is[T value.Value](v value.Value) bool {
	_, ok := v.(T)
	return ok
}

func isSafe(v value.Value) bool {
	_, ok := python.Safe(v)
	return ok
}

func isSequence(v value.Value) bool {
	u, missing := v.(*python.Undefined)
	return python.IsSequence(v) || is[*value.Map](v) || missing && u.Lenient()
}

func plainTest(test func(value.Value) bool) filterFunc {
	return func(_ Env, v value.Value, _ python.Args) value.Value { return value.Bool(test(v)) }
}

func textTest(test func(string) bool) filterFunc {
	return func(e Env, v value.Value, _ python.Args) value.Value { return value.Bool(test(read(e, v))) }
}

func comparing(op string) filterFunc {
	return func(e Env, v value.Value, a python.Args) value.Value { return value.Bool(e.Compare(op, v, a.At(0))) }
}

// leaves tests the remainder of a division, by 2 unless an argument says otherwise.
func leaves(remainder value.Int) filterFunc {
	return func(e Env, v value.Value, a python.Args) value.Value {
		return value.Bool(e.Equal(e.Binary("%", v, a.Or(0, value.Int(2))), remainder))
	}
}

func exists(test bool) filterFunc {
	return func(e Env, v value.Value, _ python.Args) value.Value {
		name, ok := python.AsText(python.Defined(v))
		return value.Bool(ok && e.Has(name, test))
	}
}

// sameAs is identity. What cannot change has none here, and is the same if it is equal and of one type.
func sameAs(e Env, v value.Value, a python.Args) value.Value {
	if is[value.Tuple](v) || is[value.BigInt](v) {
		return value.Bool(value.TypeName(a.At(0)) == v.TypeName() && e.Equal(v, a.At(0)))
	}
	return value.Bool(v == a.At(0))
}
