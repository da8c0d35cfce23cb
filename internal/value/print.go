package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Str is Python's str().
func Str(v Value) string {
	if text, ok := v.(String); ok {
		return string(text)
	}
	return Repr(v)
}

// Strs applies Str to each item.
func Strs(items []Value) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = Str(item)
	}
	return texts
}

// Repr is Python's repr(). A type of another package prints through its String method.
func Repr(v Value) string {
	var p printer
	p.print(v)
	return p.String()
}

type printer struct {
	strings.Builder
	Walk
}

func (p *printer) print(v Value) {
	CheckText(p.Len())
	switch v := v.(type) {
	case nil:
		p.WriteString("None")
	case Bool:
		if v {
			p.WriteString("True")
		} else {
			p.WriteString("False")
		}
	case Int:
		p.WriteString(strconv.FormatInt(int64(v), 10))
	case Float:
		p.WriteString(formatFloat(float64(v)))
	case String:
		p.quote(string(v), false)
	case Bytes:
		p.WriteByte('b')
		p.quote(string(v), true)
	case *List:
		p.items("[", v.Items, "]")
	case Tuple:
		if len(v) == 1 {
			p.items("(", v, ",)")
		} else {
			p.items("(", v, ")")
		}
	case *Map:
		p.pairs(v)
	case fmt.Stringer:
		p.WriteString(v.String())
	default:
		p.WriteString("<" + v.TypeName() + ">")
	}
}

func (p *printer) items(opening string, items []Value, closing string) {
	p.Enter(len(items))
	defer p.Leave()
	p.WriteString(opening)
	for i, item := range items {
		if i > 0 {
			p.WriteString(", ")
		}
		p.print(item)
	}
	p.WriteString(closing)
}

func (p *printer) pairs(m *Map) {
	p.Enter(m.Len())
	defer p.Leave()
	p.WriteByte('{')
	separator := ""
	for key, v := range m.All() {
		p.WriteString(separator)
		p.print(key)
		p.WriteString(": ")
		p.print(v)
		separator = ", "
	}
	p.WriteByte('}')
}

func (p *printer) quote(text string, binary bool) {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	p.WriteRune(quote)
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		raw := text[0] >= utf8.RuneSelf && (binary || size == 1)
		if raw {
			r, size = rune(text[0]), 1
		}
		text = text[size:]
		switch {
		case r == quote || r == '\\':
			p.WriteByte('\\')
			p.WriteRune(r)
		case r == '\n':
			p.WriteString(`\n`)
		case r == '\r':
			p.WriteString(`\r`)
		case r == '\t':
			p.WriteString(`\t`)
		case !raw && unicode.IsPrint(r):
			p.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(p, `\x%02x`, r)
		case r <= 0xffff:
			fmt.Fprintf(p, `\u%04x`, r)
		default:
			fmt.Fprintf(p, `\U%08x`, r)
		}
	}
	p.WriteRune(quote)
}

func formatFloat(f float64) string {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size >= 1e16 || size < 1e-4 && size != 0:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
