package jinja

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/source"
	"brine/internal/value"
)

// maxCalls bounds macros, imports, includes and recursive loops inside each other. The other limits are in syntax and python.
const maxCalls = 500

// render is the state of one Render. A fault leaves it as it is, so that the error can be placed.
type render struct {
	*python.Runtime
	options *Options
	input   Input
	call    Call

	place
	calls    []callSite
	jump     *syntax.Jump // a break or continue on its way to its loop
	out      *output
	captured source.Text // the latest output that became a value

	globals map[string]value.Value
	loaded  map[[2]string]*unit
	modules map[string]*module
}

// place is where the render stands.
type place struct {
	scope *scope
	pos   syntax.Pos // in scope.unit
}

type callSite struct {
	place
	callee string
	pos    source.Pos
}

// Render runs a template. Its error is a *source.Error.
func (e *Environment) Render(ctx context.Context, in Input) (text source.Text, err error) {
	r := &render{
		Runtime: python.NewRuntime(ctx, e.options.AllowUndefined),
		options: &e.options,
		input:   in,
		out:     newOutput(in.Origins),
	}
	r.call = Call{Ctx: ctx, Host: in.Host, r: r}
	defer func() {
		if caught := recover(); caught != nil {
			err = r.placed(fmt.Errorf("the template crashed, which is a fault in Brine: %v", caught))
		}
	}()
	if err := python.Catch(func() { r.run(r.parse(in.Template), &scope{more: in.Vars}) }); err != nil {
		return source.Text{}, r.placed(err)
	}
	return r.out.result(in.File), nil
}

// placed gives err the current place, unless it has its own, and the chain of calls.
func (r *render) placed(err error) *source.Error {
	here := &source.Error{Pos: source.Pos{File: r.input.File}}
	if r.scope != nil && r.pos.Line > 0 {
		u := r.scope.unit
		here = u.ErrorAt(int(r.pos.Line), r.pos.Column(u.tree.Source), nil)
	}
	own, ok := err.(*source.Error) //nolint:errorlint // A wrapped one is part of another message.
	switch {
	case !ok:
		here.Err = classified(err)
	case own.Pos == source.Pos{}:
		here.Err = own.Err
	default:
		fault := *own
		if fault.Chain = slices.Clone(own.Chain); here.Pos.Line > 0 && here.Pos != own.Pos {
			fault.Chain = append(fault.Chain, here.Pos)
		}
		here = &fault
	}
	for _, site := range slices.Backward(r.calls) {
		here.Chain = append(here.Chain, site.pos)
	}
	return here
}

// DataError is a fault that the same template may not have with other data, unlike one of syntax or of a name.
type DataError struct{ error }

func (e DataError) Unwrap() error { return e.error }

func classified(err error) error {
	if _, ofName := errors.AsType[python.NameError](err); ofName || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return DataError{err}
}

func (r *render) sourcePos() source.Pos { return r.scope.unit.Pos(int(r.pos.Line)) }

// push begins a call of a macro, block or template.
func (r *render) push(callee string) {
	if len(r.calls) == maxCalls {
		python.Fail("endless recursion: calls, imports and includes are nested more than %d deep%s", maxCalls, r.cycle())
	}
	r.Spend(8)
	r.calls = append(r.calls, callSite{r.place, callee, r.sourcePos()})
}

// pop returns to where the call began.
func (r *render) pop() {
	last := len(r.calls) - 1
	r.place, r.calls = r.calls[last].place, r.calls[:last]
}

// cycle shows the path by which the deeper half of the calls repeats itself.
func (r *render) cycle() string {
	var path []string
	for _, site := range r.calls[maxCalls/2:] {
		if start := slices.Index(path, site.callee); start >= 0 {
			return ": " + strings.Join(append(path[start:], site.callee), " -> ")
		}
		path = append(path, site.callee)
	}
	return ""
}
