package python

import (
	"strconv"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
)

func strFormat(rt *Runtime, self value.Value, a Args) value.Value {
	_, escape := self.(Markup)
	f := formatter{rt: rt, args: a.Args, escape: escape}
	return value.String(f.expand(text(self), 0))
}

func strFormatMap(rt *Runtime, self value.Value, a Args) value.Value {
	keywords, ok := Defined(a.At(0)).(*value.Map)
	if !ok {
		Fail("format_map takes a dict, not %s", value.TypeName(a.At(0)))
	}
	return strFormat(rt, self, Args{Args: function.Args{Keywords: keywords}})
}

// formatter is one call of str.format.
type formatter struct {
	rt       *Runtime
	args     function.Args
	escape   bool
	next     int // the argument of the next {}
	numbered bool
}

func (f *formatter) expand(format string, depth int) string {
	if depth > 1 && strings.Contains(format, "{") {
		Fail("the fields of a format are nested too deep")
	}
	b := f.rt.NewBuilder()
	for {
		i := strings.IndexAny(format, "{}")
		switch {
		case i < 0:
			b.Add(format)
			return b.String()
		case i+1 < len(format) && format[i+1] == format[i]:
			b.Add(format[:i+1])
			format = format[i+2:]
		default:
			end := i + fieldEnd(format[i:])
			b.Add(format[:i], f.field(format[i+1:end], depth))
			format = format[end+1:]
		}
	}
}

// fieldEnd finds the brace that closes the one that s starts with.
func fieldEnd(s string) int {
	for i, open := 0, 0; i < len(s) && s[0] == '{'; i++ {
		switch s[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i
			}
		}
	}
	Fail("a format has a single %c; write two for the brace itself", s[0])
	return 0
}

func (f *formatter) field(field string, depth int) string {
	v, rest := f.fieldValue(field)
	conversion, written, _ := strings.Cut(rest, ":")
	switch conversion {
	case "":
	case "!s", "!r", "!a":
		v = value.String(f.rt.convert(conversion[1], v))
	default:
		Fail("{%s} is no field of a format", field)
	}
	s := f.rt.formatValue(v, f.expand(written, depth+1))
	if _, safe := Safe(v); f.escape && !safe {
		return string(f.rt.Escape(value.String(s)))
	}
	return s
}

// fieldValue reads an argument's name, and the attributes and items that follow it.
func (f *formatter) fieldValue(field string) (v value.Value, rest string) {
	cutName := func(s string) (string, string) {
		rest := strings.TrimLeftFunc(s, func(r rune) bool { return !strings.ContainsRune(".[!:", r) })
		return s[:len(s)-len(rest)], rest
	}
	name, rest := cutName(field)
	for v = f.argument(name); ; {
		key, after, closed := strings.Cut(rest, "]")
		switch {
		case strings.HasPrefix(rest, "."):
			name, rest = cutName(rest[1:])
			v = f.rt.Attr(v, name)
		case strings.HasPrefix(rest, "[") && closed:
			v, rest = f.rt.Item(v, IndexOrName(key[1:])), after
		default:
			return v, rest
		}
		f.rt.Spend(1 + len(rest)/64)
	}
}

// IndexOrName reads digits as an index, and anything else as a key.
func IndexOrName(s string) value.Value {
	if s != "" && isDigit(s[0]) {
		if i, err := strconv.Atoi(s); err == nil {
			return value.Int(i)
		}
	}
	return value.String(s)
}

func (f *formatter) argument(name string) value.Value {
	i, isIndex := AsInt(IndexOrName(name))
	switch {
	case name == "":
		i = f.next
		f.next++
	case isIndex:
		f.numbered = true
	case f.args.Keywords.Has(name):
		return f.args.Keywords.At(name)
	default:
		Fail("the format needs an argument named %s", name)
	}
	if f.numbered && f.next > 0 {
		Fail("a format cannot mix {} with numbered fields")
	}
	if i >= len(f.args.Positional) {
		Fail("the format needs more than the %d arguments that it got", len(f.args.Positional))
	}
	return f.args.Positional[i]
}

// convert applies s (str), r (repr) or a (ascii).
func (rt *Runtime) convert(conversion byte, v value.Value) string {
	switch conversion {
	case 's':
		return rt.Str(v)
	case 'r':
		return rt.Repr(v)
	}
	return string(rt.CallMethod(value.String(rt.Repr(v)), "encode", value.String("ascii"), value.String("backslashreplace")).(value.Bytes))
}
