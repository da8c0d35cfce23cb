package builtin

import (
	"fmt"
	"math"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

func orDefault(e Env, v value.Value, a python.Args) value.Value {
	if python.IsUndefined(v) || e.Truth(a.At(1)) && !e.Truth(v) {
		return a.Or(0, value.String(""))
	}
	return v
}

func attr(e Env, v value.Value, a python.Args) value.Value {
	name := e.Str(a.At(0))
	if found, ok := e.OwnAttr(v, name); ok {
		return found
	}
	return e.NoMember(v, value.String(name))
}

func abs(e Env, v value.Value, _ python.Args) value.Value {
	if f, ok := v.(value.Float); ok {
		return value.Float(math.Abs(float64(f)))
	}
	if python.Int(v, "what abs is applied to") < 0 {
		return e.Unary("-", v)
	}
	return e.Unary("+", v)
}

// numberText returns the text of what may spell a number.
func numberText(e Env, v value.Value) (string, bool) {
	if data, ok := v.(value.Bytes); ok {
		v = value.String(data)
	}
	s, ok := python.AsText(python.Defined(v))
	e.Spend(len(s) / 4)
	return s, ok
}

func asFloat(e Env, v value.Value) (float64, bool) {
	if python.IsNumber(v) {
		return python.Float(v), true
	}
	s, _ := numberText(e, v)
	return python.ParseFloat(s)
}

func toFloat(e Env, v value.Value, a python.Args) value.Value {
	if f, ok := asFloat(e, v); ok {
		return value.Float(f)
	}
	return a.Or(0, value.Float(0))
}

func toInt(e Env, v value.Value, a python.Args) value.Value {
	if _, ok := python.AsInt(v); ok {
		return python.Truncate(v)
	}
	if s, ok := numberText(e, v); ok {
		if n, ok := python.ParseInt(s, a.IntOr(1, 10)); ok {
			return n
		}
	}
	if f, ok := asFloat(e, v); ok && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return python.Truncate(value.Float(f))
	}
	return a.Or(0, value.Int(0))
}

func round(e Env, v value.Value, a python.Args) value.Value {
	direction := math.Ceil
	switch a.TextOr(1, "common") {
	case "common":
		if a.Given(0) && a.At(0) == nil {
			return python.Truncate(e.Round(v, 0))
		}
		return e.Round(v, a.IntOr(0, 0))
	case "floor":
		direction = math.Floor
	case "ceil":
	default:
		python.Fail("the method of round must be common, ceil or floor")
	}
	scale := e.Binary("**", value.Int(10), a.Or(0, value.Int(0)))
	whole := direction(python.Float(e.Binary("*", v, scale)))
	return e.Binary("/", python.Truncate(value.Float(whole)), scale)
}

func fileSize(e Env, v value.Value, a python.Args) value.Value {
	size, ok := asFloat(e, v)
	base, prefixes, unit := 1000.0, "kMGTPEZY", "B"
	if e.Truth(a.At(0)) {
		base, prefixes, unit = 1024, "KMGTPEZY", "iB"
	}
	switch {
	case !ok:
		python.Fail("filesizeformat needs a number, not %s", e.Repr(v))
	case size == 1:
		return value.String("1 Byte")
	case size < base:
		return value.String(e.Str(python.Truncate(value.Float(size))) + " Bytes")
	}
	power := 1
	for power < len(prefixes) && size >= math.Pow(base, float64(power+1)) {
		power++
	}
	return value.String(fmt.Sprintf("%.1f %c%s", base*size/math.Pow(base, float64(power+1)), prefixes[power-1], unit))
}
