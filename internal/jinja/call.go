package jinja

import (
	"context"

	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/source"
	"brine/internal/value"
)

// Call is the render under way, as the embedder's filters and functions see it.
type Call struct {
	Ctx  context.Context
	Host any // Input.Host
	r    *render
}

// try turns a fault of the engine into an error for the embedder.
func try[T any](f func() T) (result T, err error) {
	err = python.Catch(func() { result = f() })
	return result, err
}

// Pos is the line that makes the call.
func (c *Call) Pos() source.Pos { return c.r.sourcePos() }

// Variables returns what the calling line can see, apart from the globals.
func (c *Call) Variables() *value.Map { return c.r.scope.visible() }

// Items returns what a loop over v would yield. The caller must not change the slice.
func (c *Call) Items(v value.Value) ([]value.Value, error) {
	return try(func() []value.Value { return c.r.Items(v) })
}

// Plain turns what exists only in templates into plain values, at any depth:
// generators, views and ranges into lists, Markup and imported templates into
// text. A list or map that needs no change is returned itself. An undefined
// value is an error; other objects stay as they are.
func (c *Call) Plain(v value.Value) (value.Value, error) {
	return try(func() value.Value { return c.r.Plain(v) })
}

// PlainArgs applies Plain to each argument.
func (c *Call) PlainArgs(args function.Args) (function.Args, error) {
	return try(func() function.Args {
		args.Positional = c.r.Plain(value.Tuple(args.Positional)).(value.Tuple)
		args.Keywords = c.r.Plain(args.Keywords).(*value.Map)
		return args
	})
}

// Str is v as {{ v }} prints it.
func (c *Call) Str(v value.Value) (string, error) { return try(func() string { return c.r.Str(v) }) }

// Truth is v as {% if v %} takes it.
func (c *Call) Truth(v value.Value) (bool, error) { return try(func() bool { return c.r.Truth(v) }) }

// Attr is v.name. What v lacks is an undefined value.
func (c *Call) Attr(v value.Value, name string) (value.Value, error) {
	return try(func() value.Value { return c.r.Attr(v, name) })
}

// Invoke is callee(args).
func (c *Call) Invoke(callee value.Value, args function.Args) (value.Value, error) {
	return try(func() value.Value { return c.r.invoke(callee, args) })
}

// Spend charges the render's budget for work that the engine cannot see.
func (c *Call) Spend(steps int) error { return python.Catch(func() { c.r.Spend(steps) }) }

// Builtin applies one of Jinja's own filters, even if the embedder has replaced it.
func (c *Call) Builtin(filter string, v value.Value, args function.Args) (value.Value, error) {
	return try(func() value.Value { return c.r.applyBuiltin(filter, false, v, args) })
}

// Text is Str with the place where each line was written, for a filter that
// parses its input. A *source.Error that such a filter returns keeps its place.
func (c *Call) Text(v value.Value) (source.Text, error) {
	if m, ok := v.(*module); ok {
		return m.text, nil
	}
	s, err := c.Str(v)
	if captured := c.r.captured; captured.Origins != nil && captured.Content == s {
		return captured, err
	}
	return source.Text{File: c.Pos().File, Content: s, Origins: []source.Pos{c.Pos()}}, err
}

// IsUndefined says whether v stands for a missing variable, attribute or item.
func IsUndefined(v value.Value) bool { return python.IsUndefined(v) }

// Markup returns text that autoescaping leaves alone.
func Markup(text string) value.Value { return python.Markup(text) }
