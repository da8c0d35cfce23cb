package python

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
)

type method struct {
	Name, params string
	run          func(rt *Runtime, self value.Value, a Args) value.Value
}

type boundMethod struct {
	*method
	self value.Value
}

func (*boundMethod) TypeName() string { return "builtin_function_or_method" }

func (m *boundMethod) String() string {
	return fmt.Sprintf("<built-in method %s of %s object>", m.Name, m.self.TypeName())
}

func (m *boundMethod) Invoke(rt *Runtime, args function.Args) value.Value {
	switch self := m.self.(type) {
	case value.String:
		rt.Spend(len(self) / 8)
	case Markup:
		rt.Spend(len(self) / 8)
		return m.onMarkup(rt, args)
	case value.Bytes:
		rt.Spend(len(self) / 4)
		if find(bytesMethods, m.Name) == nil {
			return m.onBytes(rt, args)
		}
	}
	return m.run(rt, m.self, Bind(m.Name, m.params, args))
}

// CallMethod is v.name(args...).
func (rt *Runtime) CallMethod(v value.Value, name string, args ...value.Value) value.Value {
	method, ok := Defined(rt.Attr(v, name)).(Callable)
	if !ok {
		Fail("%s of %s cannot be called", name, Describe(v))
	}
	return method.Invoke(rt, function.Args{Positional: args})
}

func methodsOf(v value.Value) []method {
	switch v.(type) {
	case *value.Map:
		return dictMethods
	case value.String, Markup, value.Bytes:
		return strMethods
	case *value.List:
		return listMethods
	case value.Tuple, *NamedTuple, Range:
		return listMethods[:sequenceMethods]
	case value.Int, value.BigInt, value.Bool:
		return intMethods
	case value.Float:
		return floatMethods
	}
	return nil
}

func find(methods []method, name string) *method {
	for i := range methods {
		if methods[i].Name == name {
			return &methods[i]
		}
	}
	return nil
}

func findMethod(v value.Value, name string) *method {
	var special *method
	switch v.(type) {
	case value.Bytes:
		special = find(bytesMethods, name)
	case Markup:
		special = find(markupMethods, name)
	}
	if special != nil {
		return special
	}
	// These two look up attributes, so Go lets no table of methods name them.
	if _, isText := AsText(v); isText && name == "format" {
		return &method{name, AnyArgs, strFormat}
	} else if isText && name == "format_map" {
		return &method{name, "mapping", strFormatMap}
	}
	return find(methodsOf(v), name)
}

var markupMethods = []method{
	{"striptags", "", textual(StripTags)},
	{"unescape", "", textual(html.UnescapeString)},
}

// onMarkup runs a method of str: what it adds is escaped, and what it returns is Markup.
func (m *boundMethod) onMarkup(rt *Runtime, args function.Args) value.Value {
	a := Bind(m.Name, m.params, args)
	if find(markupMethods, m.Name) != nil {
		return m.run(rt, m.self, a)
	}
	if slices.Contains([]string{"replace", "ljust", "rjust", "center"}, m.Name) && a.Given(1) {
		a.values[1] = rt.Escape(a.values[1])
	}
	return mapTexts(m.run(rt, m.self, a), func(v value.Value) value.Value {
		if s, ok := v.(value.String); ok {
			return Markup(s)
		}
		return v
	})
}

// Bytes borrow the methods of str by standing in as characters that have no case and are no space.
const standIn = 0xF700

func widen(v value.Value) value.Value {
	if _, isText := AsText(v); isText {
		Fail("a method of bytes takes bytes, not str; use encode or decode")
	}
	data, ok := v.(value.Bytes)
	if !ok {
		return v
	}
	var b strings.Builder
	for _, c := range []byte(data) {
		b.WriteRune(rune(c) + standIn*rune(c>>7))
	}
	return value.String(b.String())
}

func narrow(v value.Value) value.Value {
	s, ok := v.(value.String)
	if !ok {
		return v
	}
	var data []byte
	for _, r := range s {
		data = append(data, byte(r))
	}
	return value.Bytes(data)
}

func (m *boundMethod) onBytes(rt *Runtime, args function.Args) value.Value {
	a := Bind(m.Name, m.params, args)
	for i, arg := range a.values {
		a.values[i] = mapTexts(rt.Plain(arg), widen)
	}
	return mapTexts(m.run(rt, widen(m.self), a), narrow)
}

// mapTexts converts v, or each item if v is a list or tuple.
func mapTexts(v value.Value, convert func(value.Value) value.Value) value.Value {
	items, ok := value.Items(v)
	if !ok {
		return convert(v)
	}
	converted := make([]value.Value, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return sequenceLike(v, converted)
}
