package python

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
)

// Callable is a macro, a method or a function of the engine.
type Callable interface {
	value.Value
	Invoke(rt *Runtime, args function.Args) value.Value
}

// Function is a function of the engine. Params are as for Bind.
type Function struct {
	Name, Params string
	Run          func(rt *Runtime, a Args) value.Value
}

func (*Function) TypeName() string { return "function" }
func (f *Function) String() string { return "<function " + f.Name + ">" }

func (f *Function) Invoke(rt *Runtime, args function.Args) value.Value {
	return f.Run(rt, Bind(f.Name, f.Params, args))
}

// Markup is text that autoescaping leaves alone.
type Markup string

func (Markup) TypeName() string { return "Markup" }
func (m Markup) String() string { return "Markup(" + value.Repr(value.String(m)) + ")" }

// Escape returns v as text that is safe in HTML.
func (rt *Runtime) Escape(v value.Value) Markup {
	if m, ok := Safe(v); ok {
		return m
	}
	escaped := html.EscapeString(rt.Str(v))
	rt.SpendText(len(escaped))
	return Markup(escaped)
}

// Safe returns v's text if it needs no escaping.
func Safe(v value.Value) (Markup, bool) {
	if rendered, ok := v.(Rendered); ok {
		return Markup(rendered.Output()), true
	}
	m, ok := v.(Markup)
	return m, ok
}

// StripTags removes comments and tags, joins the words with single spaces, and reads entities.
func StripTags(s string) string {
	for _, ends := range [][2]string{{"<!--", "-->"}, {"<", ">"}} {
		var kept strings.Builder
		for {
			before, tag, _ := strings.Cut(s, ends[0])
			_, after, closed := strings.Cut(tag, ends[1])
			if !closed {
				break
			}
			kept.WriteString(before)
			s = after
		}
		s = kept.String() + s
	}
	var words strings.Builder
	for word := range strings.FieldsFuncSeq(s, IsSpace) {
		words.WriteString(word)
		words.WriteByte(' ')
	}
	return html.UnescapeString(strings.TrimSuffix(words.String(), " "))
}

// Rendered is an imported template, which prints as its output.
type Rendered interface {
	value.Value
	Output() string
}

// Range is what range() returns.
type Range struct{ start, stop, step, length int }

// NewRange counts from start towards stop.
func NewRange(start, stop, step int) Range {
	r := Range{start: start, stop: stop, step: step}
	switch {
	case step == 0:
		Fail("a step cannot be zero")
	case step > 0 && start < stop:
		r.length = int(min(uint(stop-start-1)/uint(step), MaxText)) + 1
	case step < 0 && start > stop:
		r.length = int(min(uint(start-stop-1)/uint(-step), MaxText)) + 1
	}
	return r
}

func (Range) TypeName() string { return "range" }
func (r Range) at(i int) int   { return r.start + i*r.step }

func (r Range) String() string {
	if r.step == 1 {
		return fmt.Sprintf("range(%d, %d)", r.start, r.stop)
	}
	return fmt.Sprintf("range(%d, %d, %d)", r.start, r.stop, r.step)
}

// View is a dict's keys, values or items, and follows its changes.
type View struct {
	rt   *Runtime
	dict *value.Map
	kind viewKind
}

type viewKind string

const (
	keysView   viewKind = "dict_keys"
	valuesView viewKind = "dict_values"
	itemsView  viewKind = "dict_items"
	setView    viewKind = "set" // the keys that a subtraction leaves
)

func (v *View) TypeName() string { return string(v.kind) }

func (v *View) String() string {
	list := v.rt.InnerRepr(value.NewList(v.items()...))
	switch {
	case v.kind != setView:
		return string(v.kind) + "(" + list + ")"
	case v.dict.Len() == 0:
		return "set()"
	}
	return "{" + list[1:len(list)-1] + "}"
}

func (v *View) items() []value.Value {
	if v.kind == keysView || v.kind == setView {
		return v.dict.Keys()
	}
	items := make([]value.Value, 0, v.dict.Len())
	for key, item := range v.dict.All() {
		if v.kind == itemsView {
			item = value.Tuple{key, item}
		}
		items = append(items, item)
	}
	return items
}

// Generator yields its items once, as they are asked for.
type Generator struct{ next Iterator }

func (*Generator) TypeName() string { return "generator" }
func (*Generator) String() string   { return "<generator object>" }

// Generate returns a generator of what next yields.
func (rt *Runtime) Generate(next Iterator) *Generator {
	return &Generator{func() (value.Value, bool) {
		rt.Enter()
		defer rt.Leave()
		return next()
	}}
}

// NamedTuple is a tuple whose items are also attributes.
type NamedTuple struct {
	rt     *Runtime
	items  value.Tuple
	fields []string
}

// NamedTuple gives each of items the name in fields.
func (rt *Runtime) NamedTuple(fields []string, items ...value.Value) *NamedTuple {
	return &NamedTuple{rt, items, fields}
}

func (*NamedTuple) TypeName() string  { return "tuple" }
func (t *NamedTuple) String() string  { return t.rt.InnerRepr(t.items) }
func (t *NamedTuple) Names() []string { return slices.Clone(t.fields) }

func (t *NamedTuple) Attr(name string) (value.Value, bool, error) {
	if i := slices.Index(t.fields, name); i >= 0 {
		return t.items[i], true, nil
	}
	return nil, false, nil
}

// Base returns Markup as a string, a NamedTuple as a tuple, and any other value as it is.
func Base(v value.Value) value.Value {
	switch v := v.(type) {
	case Markup:
		return value.String(v)
	case *NamedTuple:
		return v.items
	}
	return v
}

// AsText returns the text of a string or Markup.
func AsText(v value.Value) (string, bool) {
	s, ok := Base(v).(value.String)
	return string(s), ok
}

// Like returns s as Markup if model is Markup.
func Like(model value.Value, s string) value.Value {
	if _, ok := model.(Markup); ok {
		return Markup(s)
	}
	return value.String(s)
}
