package python

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"brine/internal/value"
)

// IsNumber says whether v is a bool, int or float.
func IsNumber(v value.Value) bool {
	switch v.(type) {
	case value.Int, value.Float, value.Bool, value.BigInt:
		return true
	}
	return false
}

// AsInt returns an int or bool. One that is too large becomes the nearest that fits.
func AsInt(v value.Value) (int, bool) {
	switch v := v.(type) {
	case value.Int:
		return int(v), true
	case value.Bool:
		if v {
			return 1, true
		}
		return 0, true
	case value.BigInt:
		return v.Sign() * math.MaxInt, true
	}
	return 0, false
}

// Big returns an int or bool, which the caller must not change.
func Big(v value.Value) *big.Int {
	if n, ok := v.(value.BigInt); ok {
		return n.Int
	}
	return big.NewInt(int64(Int(v, "the number")))
}

// Float returns a number as a float.
func Float(v value.Value) float64 {
	switch v := Defined(v).(type) {
	case value.Float:
		return float64(v)
	case value.BigInt:
		f, _ := v.Float64()
		return finite(f)
	}
	n, ok := AsInt(v)
	if !ok {
		Fail("a number is needed, not %s", value.TypeName(v))
	}
	return float64(n)
}

func finite(f float64) float64 {
	if math.IsInf(f, 0) {
		Fail("the number is too large for a float")
	}
	return f
}

// Truncate is int() of a number.
func Truncate(v value.Value) value.Value {
	f, ok := v.(value.Float)
	if !ok {
		return value.FromBig(Big(v))
	}
	if isNaN(f) || math.IsInf(float64(f), 0) {
		Fail("%s cannot be an integer", value.Repr(f))
	}
	n, _ := big.NewFloat(float64(f)).Int(nil)
	return value.FromBig(n)
}

// withoutUnderscores removes underscores, which must each stand between two digits.
func withoutUnderscores(s string, isDigit func(byte) bool) (string, bool) {
	for i := range len(s) {
		if s[i] == '_' && (i == 0 || i == len(s)-1 || !isDigit(s[i-1]) || !isDigit(s[i+1])) {
			return "", false
		}
	}
	return strings.ReplaceAll(s, "_", ""), true
}

// ParseFloat is float() of a text.
func ParseFloat(s string) (float64, bool) {
	s, ok := withoutUnderscores(strings.TrimFunc(s, IsSpace), isDigit)
	f, err := strconv.ParseFloat(s, 64)
	return f, ok && (err == nil || math.IsInf(f, 0)) && !strings.ContainsAny(s, "xX")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// ParseInt is int() of a text. With base 0, the text's prefix gives the base.
func ParseInt(s string, base int) (value.Value, bool) {
	s = strings.ToLower(strings.TrimFunc(s, IsSpace))
	digits := strings.TrimLeft(s, "+-")
	sign := s[:len(s)-len(digits)]
	for i, prefixBase := range []int{2, 8, 16} {
		if rest, ok := strings.CutPrefix(digits, "0"+"box"[i:i+1]); ok && (base == 0 || base == prefixBase) {
			digits, base = strings.TrimPrefix(rest, "_"), prefixBase
			break
		}
	}
	if base == 0 {
		base = 10
	}
	digits, ok := withoutUnderscores(digits, func(c byte) bool { return c != '_' })
	if !ok || base < 2 || base > 36 || len(digits) > MaxIntBits/6 || strings.ContainsAny(digits, "+-") {
		return nil, false
	}
	n, ok := new(big.Int).SetString(sign+digits, base)
	if !ok {
		return nil, false
	}
	return value.FromBig(n), true
}

func (rt *Runtime) arithmetic(op string, a, b value.Value) value.Value {
	_, aIsFloat := a.(value.Float)
	_, bIsFloat := b.(value.Float)
	if (op[0] == '/' || op == "%") && !value.Truth(b) {
		Fail("division by zero")
	}
	x, _ := AsInt(a)
	y, _ := AsInt(b)
	switch small := int(int32(x)) == x && int(int32(y)) == y; {
	case aIsFloat || bIsFloat || op == "**" && y < 0 || op == "/" && small:
		return value.Float(floatArithmetic(op, Float(a), Float(b)))
	case small && op != "**":
		return value.Int(smallArithmetic(op, int64(x), int64(y)))
	}
	return rt.bigArithmetic(op, Big(a), Big(b))
}

// smallArithmetic takes operands of 32 bits, which cannot overflow.
func smallArithmetic(op string, x, y int64) int64 {
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	}
	remainder := (x%y + y) % y
	if op == "%" {
		return remainder
	}
	return (x - remainder) / y
}

func (rt *Runtime) bigArithmetic(op string, x, y *big.Int) value.Value {
	z := new(big.Int)
	switch op {
	case "+":
		z.Add(x, y)
	case "-":
		z.Sub(x, y)
	case "*":
		z.Mul(x, y)
	case "/":
		rt.Spend(x.BitLen() + y.BitLen())
		f, _ := new(big.Rat).SetFrac(x, y).Float64()
		return value.Float(finite(f))
	case "**":
		exponent, _ := AsInt(value.FromBig(y))
		checkBits(product(max(x.BitLen()-1, 0), exponent))
		z.Exp(x, y, nil)
	default:
		_, remainder := z.QuoRem(x, y, new(big.Int))
		if remainder.Sign() == -y.Sign() {
			z.Sub(z, big.NewInt(1))
			remainder.Add(remainder, y)
		}
		if op == "%" {
			z = remainder
		}
	}
	checkBits(z.BitLen())
	rt.Spend(2 + (x.BitLen()+y.BitLen()+z.BitLen())/32)
	return value.FromBig(z)
}

func checkBits(n int) {
	if n > MaxIntBits {
		Fail("an integer would have more than %d bits", MaxIntBits)
	}
}

func floatArithmetic(op string, x, y float64) float64 {
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "**":
		return floatPower(x, y)
	}
	remainder := math.Mod(x, y)
	if remainder == 0 {
		remainder = math.Copysign(0, y)
	} else if (remainder < 0) != (y < 0) {
		remainder += y
	}
	if op == "%" {
		return remainder
	}
	return math.Copysign(math.Round((x-remainder)/y), x/y)
}

func floatPower(x, y float64) float64 {
	switch {
	case x == 0 && y < 0:
		Fail("division by zero")
	case math.IsInf(x, 0) || math.IsInf(y, 0) || math.IsNaN(x) || math.IsNaN(y):
		return math.Pow(x, y)
	case y == math.Trunc(y) && math.Abs(y) <= 64 && x != 0:
		// math.Pow rounds at each multiplication, which shows in the last digit.
		power, base := big.NewFloat(1).SetPrec(128), big.NewFloat(x)
		for range int(math.Abs(y)) {
			power.Mul(power, base)
		}
		if y < 0 {
			power.Quo(big.NewFloat(1), power)
		}
		f, _ := power.Float64()
		return finite(f)
	case x < 0 && y != math.Trunc(y):
		Fail("a negative number has no fractional power")
	}
	return finite(math.Pow(x, y))
}
