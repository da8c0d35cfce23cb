package builtin

import (
	"net/url"
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/json"
	"brine/internal/value"
)

func escape(e Env, v value.Value, _ python.Args) value.Value { return e.Escape(v) }
func safe(e Env, v value.Value, _ python.Args) value.Value   { return python.Markup(e.Str(v)) }

func forceEscape(e Env, v value.Value, _ python.Args) value.Value {
	return e.Escape(value.String(e.Str(v)))
}

func stripTags(e Env, v value.Value, _ python.Args) value.Value {
	return value.String(python.StripTags(read(e, v)))
}

// asHTML marks finished HTML as safe where that matters.
func asHTML(e Env, s string) value.Value {
	if e.Autoescape() {
		return python.Markup(s)
	}
	return value.String(s)
}

func xmlAttr(e Env, v value.Value, a python.Args) value.Value {
	b := e.NewBuilder()
	for _, pair := range pairs(e, v, "xmlattr") {
		name, item := pair.(value.Tuple)[0], pair.(value.Tuple)[1]
		if item == nil || python.IsUndefined(item) {
			continue
		}
		if strings.ContainsAny(e.Str(name), " \t\n\r\f\v/>=") {
			python.Fail("%s cannot be the name of an XML attribute", e.Repr(name))
		}
		b.Add(" ", string(e.Escape(name)), `="`, string(e.Escape(item)), `"`)
	}
	if e.Truth(a.Or(0, value.Bool(true))) {
		return asHTML(e, b.String())
	}
	return asHTML(e, strings.TrimPrefix(b.String(), " "))
}

func toJSON(e Env, v value.Value, a python.Args) value.Value {
	style := json.Style{SortKeys: true, ASCII: true, Multiline: a.At(0) != nil}
	var isText bool
	if style.Indent, isText = python.AsText(a.At(0)); !isText {
		style.Indent = e.Repeat(" ", a.IntOr(0, 0))
	}
	s := python.Must(json.Dump(e.Plain(v), style))
	e.SpendText(len(s))
	e.Spend(len(s) / 4)
	return python.Markup(strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`).Replace(s))
}

func urlEncode(e Env, v value.Value, _ python.Args) value.Value {
	quote := func(v value.Value) string {
		if data, ok := v.(value.Bytes); ok {
			v = value.String(data)
		}
		quoted := url.QueryEscape(read(e, v))
		e.SpendText(len(quoted))
		return quoted
	}
	if _, isText := python.AsText(v); isText || !python.CanIterate(v) {
		return value.String(strings.ReplaceAll(strings.ReplaceAll(quote(v), "+", "%20"), "%2F", "/"))
	}
	if is[*value.Map](v) {
		v = e.CallMethod(v, "items")
	}
	b, separator := e.NewBuilder(), ""
	for _, item := range e.Items(v) {
		pair := e.Unpack(item, 2)
		b.Add(separator, quote(pair[0]), "=", quote(pair[1]))
		separator = "&"
	}
	return value.String(b.String())
}
