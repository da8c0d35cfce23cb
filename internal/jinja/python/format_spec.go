package python

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"brine/internal/value"
)

// spec says how to lay out one value, for both % and format.
type spec struct {
	fill        string
	align, sign byte
	alternate   bool
	zero        bool
	width       int
	grouping    byte
	precision   int // -1 if not given
	leastDigits int // of an integer
	verb        byte
}

// scanner is the unread part of a format.
type scanner string

// take reads the next byte if it is one of choices, and else returns 0.
func (s *scanner) take(choices string) byte {
	if *s == "" || strings.IndexByte(choices, (*s)[0]) < 0 {
		return 0
	}
	c := (*s)[0]
	*s = (*s)[1:]
	return c
}

func (s *scanner) number() int {
	n := 0
	for c := s.take("0123456789"); c != 0; c = s.take("0123456789") {
		n = n*10 + int(c-'0')
		checkText(n)
	}
	return n
}

func parseSpec(written string) spec {
	const aligns = "<>=^"
	f, s := spec{precision: -1}, scanner(written)
	fill := Head(written, 1)
	afterFill := scanner(written[len(fill):])
	if f.align = afterFill.take(aligns); f.align != 0 {
		f.fill, s = fill, afterFill
	} else {
		f.align = s.take(aligns)
	}
	f.sign, f.alternate, f.zero = s.take("+- "), s.take("#") != 0, s.take("0") != 0
	f.width, f.grouping = s.number(), s.take(",_")
	if len(s) > 1 && isDigit(s[1]) && s.take(".") != 0 {
		f.precision = s.number()
	}
	if f.verb = s.take("bcdeEfFgGnosxX%"); s != "" || f.grouping == ',' && strings.IndexByte("bcnoxX", f.verb) >= 0 {
		Fail("%q is no format", written)
	}
	return f
}

// formatValue is Python's format().
func (rt *Runtime) formatValue(v value.Value, written string) string {
	if written == "" {
		return rt.Str(v)
	}
	f := parseSpec(written)
	verbIn := func(verbs string) bool { return f.verb == 0 || strings.IndexByte(verbs, f.verb) >= 0 }
	s, isText := AsText(Defined(v))
	switch _, isInt := AsInt(v); {
	case isText && verbIn("s") && f.sign == 0 && f.align != '=' && f.grouping == 0 && !f.alternate:
		return rt.formatText(s, f)
	case isInt && verbIn("bcdnoxX") && f.precision < 0:
		return rt.formatInt(v, f)
	case IsNumber(v) && verbIn("eEfFgGn%") && (!isInt || f.verb != 0):
		return rt.formatFloat(Float(v), f)
	}
	Fail("the format %q does not suit %s", written, Describe(v))
	return ""
}

func (rt *Runtime) formatText(s string, f spec) string {
	if f.precision >= 0 {
		s = Head(s, f.precision)
	}
	f.align = cmp.Or(f.align, '<')
	return rt.pad("", s, f)
}

func (rt *Runtime) pad(prefix, body string, f spec) string {
	gap, fill := max(f.width-len(prefix)-Width(body), 0), cmp.Or(f.fill, " ")
	if f.zero && f.fill == "" {
		fill = "0"
	}
	switch f.align {
	case '<':
		return prefix + body + rt.Repeat(fill, gap)
	case '^':
		return rt.Repeat(fill, gap/2) + prefix + body + rt.Repeat(fill, gap-gap/2)
	case '=':
		return prefix + rt.Repeat(fill, gap) + body
	}
	return rt.Repeat(fill, gap) + prefix + body
}

func (rt *Runtime) formatInt(v value.Value, f spec) string {
	if f.verb == 'c' {
		return rt.pad("", character(Int(v, "a character's code")), f)
	}
	n, base, prefix, group := Big(v), 10, "", 3
	if i := strings.IndexByte("boxX", f.verb); i >= 0 {
		base, group = []int{2, 8, 16, 16}[i], 4
		if f.alternate {
			prefix = "0" + string(f.verb)
		}
	}
	rt.Spend(n.BitLen() / 8)
	digits := new(big.Int).Abs(n).Text(base)
	if f.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return rt.layOutNumber(n.Sign() < 0, prefix, rt.Repeat("0", f.leastDigits-len(digits))+digits, "", group, f)
}

func (rt *Runtime) layOutNumber(negative bool, prefix, digits, tail string, group int, f spec) string {
	if negative {
		prefix = "-" + prefix
	} else if f.sign == '+' || f.sign == ' ' {
		prefix = string(f.sign) + prefix
	}
	if f.zero {
		f.align = cmp.Or(f.align, '=')
	}
	if f.grouping != 0 && digits != "" {
		if room := f.width - len(prefix) - len(tail); f.zero && f.align == '=' {
			digits = rt.Repeat("0", room-(room-1)/(group+1)-len(digits)) + digits
		}
		b, first := rt.NewBuilder(), (len(digits)-1)%group+1
		b.Add(digits[:first])
		for i := first; i < len(digits); i += group {
			b.Add(string(f.grouping), digits[i:i+group])
		}
		digits = b.String()
	}
	return rt.pad(prefix, digits+tail, f)
}

func (rt *Runtime) formatFloat(x float64, f spec) string {
	suffix := ""
	if f.verb == '%' {
		x, suffix = x*100, "%"
	}
	rt.Spend(4 + max(f.precision, 0))
	s := floatDigits(math.Abs(x), f)
	if f.verb >= 'A' && f.verb <= 'Z' {
		s = strings.ToUpper(s)
	}
	tail := strings.TrimLeft(s, "0123456789")
	digits := s[:len(s)-len(tail)]
	if f.alternate && digits != "" && !strings.HasPrefix(tail, ".") {
		tail = "." + tail
	}
	return rt.layOutNumber(math.Signbit(x), "", digits, tail+suffix, 3, f)
}

func floatDigits(x float64, f spec) string {
	precision := f.precision
	if math.IsInf(x, 0) || math.IsNaN(x) || f.verb == 0 && precision < 0 {
		return value.Repr(value.Float(x))
	}
	if precision < 0 {
		precision = 6
	}
	switch f.verb {
	case 'e', 'E':
		return strconv.FormatFloat(x, 'e', precision, 64)
	case 'f', 'F', '%':
		return strconv.FormatFloat(x, 'f', precision, 64)
	}
	return significantDigits(x, max(precision, 1), f)
}

// significantDigits is the verb g, or no verb, which keeps a digit after the point.
func significantDigits(x float64, count int, f spec) string {
	digits, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', count-1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	power = "e" + power
	if exponent >= -4 && (exponent < count-1 || exponent < count && f.verb != 0) {
		digits, power = strconv.FormatFloat(x, 'f', count-1-exponent, 64), ""
	}
	if !f.alternate && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if f.verb == 0 && power == "" && !strings.Contains(digits, ".") {
		return digits + ".0"
	}
	return digits + power
}
