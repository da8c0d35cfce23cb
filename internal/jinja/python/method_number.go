package python

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"brine/internal/value"
)

var intMethods = []method{
	{"bit_length", "", func(_ *Runtime, self value.Value, _ Args) value.Value { return value.Int(Big(self).BitLen()) }},
	{"bit_count", "", func(rt *Runtime, self value.Value, _ Args) value.Value {
		return value.Int(strings.Count(Big(self).Text(2), "1"))
	}},
	{"to_bytes", "length? byteorder? signed?", intToBytes},
	{"conjugate", "", func(_ *Runtime, self value.Value, _ Args) value.Value { return Truncate(self) }},
	{"as_integer_ratio", "", func(_ *Runtime, self value.Value, _ Args) value.Value {
		return value.Tuple{Truncate(self), value.Int(1)}
	}},
}

var floatMethods = []method{
	{"is_integer", "", func(_ *Runtime, self value.Value, _ Args) value.Value {
		return value.Bool(math.Mod(Float(self), 1) == 0)
	}},
	{"conjugate", "", func(_ *Runtime, self value.Value, _ Args) value.Value { return self }},
	{"as_integer_ratio", "", func(_ *Runtime, self value.Value, _ Args) value.Value {
		ratio := new(big.Rat).SetFloat64(Float(self))
		if ratio == nil {
			Fail("%s is no ratio of integers", value.Repr(self))
		}
		return value.Tuple{value.FromBig(ratio.Num()), value.FromBig(ratio.Denom())}
	}},
}

// numberAttr finds the attributes that are not methods.
func numberAttr(v value.Value, name string) (value.Value, bool) {
	switch v := v.(type) {
	case value.Float:
		return named(name, []string{"real", "imag"}, v, value.Float(0))
	case value.Int, value.BigInt, value.Bool:
		return named(name, []string{"real", "imag", "numerator", "denominator"}, Truncate(v), value.Int(0), Truncate(v), value.Int(1))
	case Range:
		return named(name, []string{"start", "stop", "step"}, value.Int(v.start), value.Int(v.stop), value.Int(v.step))
	}
	return nil, false
}

func named(name string, names []string, values ...value.Value) (value.Value, bool) {
	if i := slices.Index(names, name); i >= 0 {
		return values[i], true
	}
	return nil, false
}

func intToBytes(rt *Runtime, self value.Value, a Args) value.Value {
	n, length, signed := Big(self), max(a.IntOr(0, 1), 0), rt.Truth(a.At(2))
	rt.SpendText(length)
	negative, bits := n.Sign() < 0, 8*length
	if negative {
		n = new(big.Int).Not(n)
	}
	if signed && bits > 0 {
		bits--
	}
	if negative && !signed || n.BitLen() > bits {
		Fail("%s does not fit %d bytes", value.Repr(self), length)
	}
	data := n.FillBytes(make([]byte, length))
	for i := 0; negative && i < length; i++ {
		data[i] = ^data[i]
	}
	switch a.TextOr(1, "big") {
	case "big":
	case "little":
		slices.Reverse(data)
	default:
		Fail("byteorder must be 'big' or 'little'")
	}
	return value.Bytes(data)
}

// Round is Python's round() with digits. A tie goes to the even neighbour.
func (rt *Runtime) Round(v value.Value, digits int) value.Value {
	const beyondAnyFloat = 400
	exact := new(big.Rat)
	f, isFloat := Defined(v).(value.Float)
	if !isFloat {
		exact.SetInt(Big(v))
	} else if exact.SetFloat64(float64(f)) == nil || digits > beyondAnyFloat {
		return v
	}
	unit := new(big.Rat).SetInt(Big(rt.arithmetic("**", value.Int(10), value.Int(max(digits, -digits, 0)))))
	if digits > 0 {
		unit.Inv(unit)
	}
	rt.Spend(32 + exact.Num().BitLen())
	exact.Add(exact.Quo(exact, unit), big.NewRat(1, 2))
	units := new(big.Int).Div(exact.Num(), exact.Denom())
	if exact.IsInt() && units.Bit(0) == 1 {
		units.Sub(units, big.NewInt(1))
	}
	exact.Mul(exact.SetInt(units), unit)
	if !isFloat {
		return value.FromBig(exact.Num())
	}
	rounded, _ := exact.Float64()
	return value.Float(math.Copysign(rounded, float64(f)))
}
