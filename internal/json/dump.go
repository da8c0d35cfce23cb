package json

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brine/internal/value"
)

// Dump writes v as json.dumps does, with no line end after it.
func Dump(v value.Value, style Style) (text string, err error) {
	defer value.Catch(&err)
	if style.Multiline {
		style.Comma = cmp.Or(style.Comma, ",")
	}
	style.Comma, style.Colon = cmp.Or(style.Comma, ", "), cmp.Or(style.Colon, ": ")
	d := dumper{style: style}
	if d.value(v); d.err != nil {
		return "", d.err
	}
	return d.String(), nil
}

type dumper struct {
	strings.Builder
	style Style
	walk  value.Walk
	depth int
	err   error
}

// literal spells None, a bool or a number.
func literal(v value.Value) (string, bool) {
	switch v := v.(type) {
	case nil:
		return "null", true
	case value.Bool:
		return strconv.FormatBool(bool(v)), true
	case value.Int:
		return strconv.FormatInt(int64(v), 10), true
	case value.BigInt:
		return v.String(), true
	case value.Float:
		text := value.Repr(v)
		if text == "nan" {
			return "NaN", true
		}
		return strings.Replace(text, "inf", "Infinity", 1), true
	}
	return "", false
}

func (d *dumper) value(v value.Value) {
	value.CheckText(d.Len())
	if text, ok := v.(value.String); ok {
		d.string(string(text))
	} else if m, ok := v.(*value.Map); ok {
		d.object(m)
	} else if items, ok := value.Items(v); ok {
		d.entries('[', len(items), func(i int) { d.value(items[i]) }, ']')
	} else if text, ok := literal(v); ok {
		d.WriteString(text)
	} else {
		d.foreign(v, "Object of type %s is not JSON serializable")
	}
}

func (d *dumper) foreign(v value.Value, refusal string) {
	if d.style.Lenient {
		d.string(value.Repr(v))
	} else if d.err == nil {
		d.err = fmt.Errorf(refusal, v.TypeName())
	}
}

func (d *dumper) object(m *value.Map) {
	keys := m.Keys()
	if d.style.SortKeys {
		slices.SortFunc(keys, value.Order)
	}
	d.entries('{', len(keys), func(i int) {
		d.key(keys[i])
		d.WriteString(d.style.Colon)
		item, _ := m.GetKey(keys[i])
		d.value(item)
	}, '}')
}

func (d *dumper) key(key value.Value) {
	if text, ok := key.(value.String); ok {
		d.string(string(text))
	} else if text, ok := literal(key); ok {
		d.string(text)
	} else {
		d.foreign(key, "a JSON key cannot be of type %s")
	}
}

func (d *dumper) entries(opening byte, count int, entry func(int), closing byte) {
	d.walk.Enter(count)
	defer d.walk.Leave()
	d.WriteByte(opening)
	d.depth++
	for i := range count {
		if i > 0 {
			d.WriteString(d.style.Comma)
		}
		d.newLine()
		entry(i)
	}
	if d.depth--; count > 0 {
		d.newLine()
	}
	d.WriteByte(closing)
}

func (d *dumper) newLine() {
	if !d.style.Multiline {
		return
	}
	value.CheckText(d.Len() + d.depth*len(d.style.Indent))
	d.WriteByte('\n')
	for range d.depth {
		d.WriteString(d.style.Indent)
	}
}
