package render

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"
	"unicode"

	"github.com/flosch/pongo2/v6"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
)

// pongo2 has no limits of its own, and these keep its recursion within the stack.
const (
	maxPongoLoads  = 5000      // templates in one render
	maxPongoSource = 256 << 10 // bytes of one
	maxPongoTotal  = 8 << 20   // bytes of all
)

// pongo2 escapes HTML unless told otherwise, which it can only be for the whole process.
var stopPongoEscaping = sync.OnceFunc(func() { pongo2.SetAutoescape(false) })

func (s *scope) pongo2() (_ source.Text, err error) {
	defer func() {
		if caught := recover(); caught != nil { // as on a remainder by zero, or too much output
			err = source.Errorf(source.Pos{File: s.File}, "pongo2 failed: %v", caught)
		}
	}()
	stopPongoEscaping()
	s.MarkImpure() // its now, random and lorem cannot be watched
	run := &pongoRun{scope: s}
	set := pongo2.NewSet(s.File, run)
	// ssi reads any file of the host, and a macro that calls itself would overflow the stack.
	for _, tag := range []string{"ssi", "macro", "import"} {
		if err := set.BanTag(tag); err != nil {
			return source.Text{}, err
		}
	}
	template, err := set.FromFile(s.File)
	if err == nil {
		err = template.ExecuteWriterUnbuffered(s.pongoContext(), run)
	}
	if err != nil {
		return source.Text{}, run.placed(err)
	}
	// Its output's lines cannot be traced, so the name says whose line numbers they are.
	return source.Text{File: s.File + " (as pongo2 rendered it)", Content: run.output.String()}, nil
}

// pongoRun is the loader and the output of one render.
type pongoRun struct {
	*scope
	output       strings.Builder
	loads, bytes int
	failure      error // of the last load: pongo2 does not pass it on
}

// Abs resolves names as the Jinja loader does.
func (p *pongoRun) Abs(base, name string) string {
	if isRelative(name) {
		return path.Join(folderOf(base), name)
	}
	return name
}

func (p *pongoRun) Get(name string) (io.Reader, error) {
	text := p.Template.Text
	if p.loads++; p.loads > 1 {
		text, p.failure = p.read("", name)
	}
	switch p.bytes += len(text.Content); {
	case len(text.Content) > maxPongoSource:
		p.failure = fmt.Errorf("%s is larger than %d KiB, the limit for a pongo2 template", name, maxPongoSource>>10)
	case p.loads > maxPongoLoads || p.bytes > maxPongoTotal:
		p.failure = fmt.Errorf("more than %d templates or %d MiB were included; does %s include itself?", maxPongoLoads, maxPongoTotal>>20, name)
	}
	return strings.NewReader(text.Content), p.failure
}

func (p *pongoRun) Write(data []byte) (int, error) {
	value.CheckText(p.output.Len() + len(data))
	return p.output.Write(data)
}

func (p *pongoRun) placed(err error) error {
	fault, ok := errors.AsType[*pongo2.Error](err)
	if !ok {
		return err
	}
	if fault.Sender == "fromfile" && p.failure != nil {
		return &source.Error{Pos: source.Pos{File: p.File}, Err: p.failure}
	}
	if fault.Filename == p.File && fault.Line > 0 {
		return p.ErrorAt(fault.Line, fault.Column, fault.OrigError)
	}
	return &source.Error{Pos: source.Pos{File: fault.Filename, Line: fault.Line}, Err: fault.OrigError}
}

// pongoContext gives each variable as a function, which pongo2 calls when a template reads it.
func (s *scope) pongoContext() pongo2.Context {
	context := pongo2.Context{}
	for _, name := range s.Names() {
		if name == "" || strings.ContainsFunc(name, isNotInName) {
			continue // pongo2 refuses a context with such a name, and no template could read it
		}
		context[name] = sync.OnceValues(func() (*pongo2.Value, error) {
			v, _, err := s.Lookup(name)
			return toPongo(v), err
		})
	}
	context["salt"] = func(name string, given ...*pongo2.Value) (*pongo2.Value, error) {
		var args function.Args
		for _, arg := range given {
			args.Positional = append(args.Positional, fromPongo(arg))
		}
		result, err := s.Host.Evaluate(name, args)
		return toPongo(result), err
	}
	return context
}

func isNotInName(r rune) bool {
	return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func toPongo(v value.Value) *pongo2.Value {
	var walk value.Walk
	return pongo2.AsValue(native(&walk, v))
}

func native(walk *value.Walk, v value.Value) any {
	switch v := v.(type) {
	case nil:
		return nil
	case value.Bool:
		return bool(v)
	case value.Int:
		return int(v)
	case value.Float:
		return float64(v)
	case value.Bytes:
		return string(v)
	case *value.Map:
		walk.Enter(v.Len())
		defer walk.Leave()
		m := make(map[string]any, v.Len())
		for key, item := range v.All() {
			m[value.Str(key)] = native(walk, item)
		}
		return m
	}
	items, ok := value.Items(v)
	if !ok {
		return value.Str(v)
	}
	walk.Enter(len(items))
	defer walk.Leave()
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = native(walk, item)
	}
	return list
}

func fromPongo(v *pongo2.Value) value.Value {
	switch x := v.Interface().(type) {
	case nil, bool, int, float64, string, []string, []any, map[string]any:
		return value.Of(x)
	}
	return value.String(v.String())
}
