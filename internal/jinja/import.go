package jinja

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
)

// load returns the loader's error, so that a missing template can be passed over.
func (r *render) load(written value.Value) (*unit, error) {
	name, from := python.Text(written, "the name of a template"), r.scope.unit.File
	if u := r.loaded[[2]string{name, from}]; u != nil {
		return u, nil
	}
	if r.input.Loader == nil {
		return nil, fmt.Errorf("no template can be loaded here: %s: %w", name, fs.ErrNotExist)
	}
	const loadCost = 200
	t, err := r.input.Loader.Load(name, from)
	if r.Spend(loadCost + len(t.Content)/16); err != nil {
		return nil, err
	}
	if r.loaded == nil {
		r.loaded, r.modules = map[[2]string]*unit{}, map[string]*module{}
	}
	u := r.parse(t)
	r.loaded[[2]string{name, from}] = u
	return u, nil
}

// loadFirst loads the first of several templates that exists.
func (r *render) loadFirst(names []value.Value) (*unit, error) {
	for _, name := range names {
		if python.IsUndefined(name) {
			continue
		}
		if u, err := r.load(name); !errors.Is(err, fs.ErrNotExist) {
			return u, err
		}
	}
	return nil, fmt.Errorf("none of the templates %s is there: %w", r.Repr(value.NewList(names...)), fs.ErrNotExist)
}

func (r *render) execInclude(s *syntax.Include) {
	var u *unit
	var err error
	switch name := python.Base(r.evalOwner(s.Template)).(type) {
	case value.String:
		u, err = r.load(name)
	case nil:
		u, err = r.loadFirst(nil)
	default:
		u, err = r.loadFirst(r.Items(name))
	}
	if s.IgnoreMissing && errors.Is(err, fs.ErrNotExist) {
		return
	}
	if python.Check(err); !s.WithContext {
		text := r.sharedModule(u).text
		r.write(text.Content, func(n int) source.Pos { return text.Pos(n + 1) })
		return
	}
	r.push(u.File)
	r.run(u, r.scope)
	r.pop()
}

func (r *render) execImport(s *syntax.Import) {
	u := python.Must(r.load(r.evalAt(s.Template)))
	var m *module
	if s.WithContext {
		// Its macros keep seeing the importer's variables as they are now.
		vars := r.scope.visible()
		r.Spend(vars.Len())
		m = r.newModule(u, vars)
	} else {
		m = r.sharedModule(u)
	}
	if s.Filter != "" {
		r.captured = m.text
		r.define(r.scope, s.As, r.Apply(s.Filter, false, value.String(m.text.Content), function.Args{}))
	} else if s.As != "" {
		r.defineImported(s.As, m)
	}
	for _, alias := range s.Names {
		v, ok := m.export(alias.Name)
		if !ok {
			v = r.Undefined(fmt.Sprintf("%s does not export '%s'%s", u.File, alias.Name, spell.Hint(alias.Name, m.Names())))
		}
		r.defineImported(alias.As, v)
	}
}

// defineImported sets a variable that is not exported in turn.
func (r *render) defineImported(name string, v value.Value) {
	r.scope.set(name, v)
	if in := r.scope.instance; r.scope == in.top {
		if in.imported == nil {
			in.imported = map[string]bool{}
		}
		in.imported[name] = true
	}
}

// module is an imported template.
type module struct {
	*instance
	text source.Text
}

func (r *render) newModule(u *unit, vars *value.Map) *module {
	m := &module{}
	m.text = r.capture(true, func() {
		r.push(u.File)
		m.instance = r.run(u, &scope{more: vars})
		r.pop()
	})
	m.text.File = u.File
	return m
}

// sharedModule imports without context. That runs a template once for all its importers.
func (r *render) sharedModule(u *unit) *module {
	if r.modules[u.File] == nil {
		r.modules[u.File] = r.newModule(u, u.Vars)
	}
	return r.modules[u.File]
}

func (*module) TypeName() string { return "TemplateModule" }
func (m *module) String() string { return "<TemplateModule '" + m.text.File + "'>" }
func (m *module) Output() string { return m.text.Content }

func (m *module) export(name string) (value.Value, bool) {
	if m.imported[name] || strings.HasPrefix(name, "_") {
		return nil, false
	}
	for s := m.top; s.instance == m.instance; s = s.parent {
		if v, ok := s.own(name); ok {
			return v, true
		}
	}
	return nil, false
}

func (m *module) Attr(name string) (value.Value, bool, error) {
	v, ok := m.export(name)
	return v, ok, nil
}

func (m *module) Names() []string {
	return slices.DeleteFunc(m.top.visible().Names(), func(name string) bool {
		_, exported := m.export(name)
		return !exported
	})
}
