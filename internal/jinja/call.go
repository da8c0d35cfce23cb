package jinja

import (
	"context"
	"errors"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
)

// Render runs a template. Its error is a *source.Error.
func (e *Environment) Render(ctx context.Context, in Input) (source.Text, error) {
	return source.Text{}, errors.ErrUnsupported
}

// Call is the render under way, as the embedder's filters and functions see it.
type Call struct {
	Ctx  context.Context
	Host any // Input.Host
}

// Pos is the line that makes the call.
func (c *Call) Pos() source.Pos { return source.Pos{} }

// Variables returns what the calling line can see, apart from the globals.
func (c *Call) Variables() *value.Map { return nil }

// Items returns what a loop over v would yield. The caller must not change the slice.
func (c *Call) Items(v value.Value) ([]value.Value, error) { return nil, errors.ErrUnsupported }

// Plain turns what exists only in templates into plain values, at any depth:
// generators, views and ranges into lists, Markup and imported templates into
// text. A list or map that needs no change is returned itself. An undefined
// value is an error; other objects stay as they are.
func (c *Call) Plain(v value.Value) (value.Value, error) { return v, nil }

// PlainArgs applies Plain to each argument.
func (c *Call) PlainArgs(args function.Args) (function.Args, error) { return args, nil }

// Str is v as {{ v }} prints it.
func (c *Call) Str(v value.Value) (string, error) { return "", errors.ErrUnsupported }

// Truth is v as {% if v %} takes it.
func (c *Call) Truth(v value.Value) (bool, error) { return false, errors.ErrUnsupported }

// Attr is v.name. What v lacks is an undefined value.
func (c *Call) Attr(v value.Value, name string) (value.Value, error) {
	return nil, errors.ErrUnsupported
}

// Builtin applies one of Jinja's own filters, even if the embedder has replaced it.
func (c *Call) Builtin(filter string, v value.Value, args function.Args) (value.Value, error) {
	return nil, errors.ErrUnsupported
}

// Text is Str with the place where each line was written, for a filter that
// parses its input. A *source.Error that such a filter returns keeps its place.
func (c *Call) Text(v value.Value) (source.Text, error) { return source.Text{}, errors.ErrUnsupported }

// IsUndefined says whether v stands for a missing variable, attribute or item.
func IsUndefined(v value.Value) bool { return false }

// Markup returns text that autoescaping leaves alone.
func Markup(text string) value.Value { return value.String(text) }
