package jinja

import (
	"slices"

	"brine/internal/jinja/builtin"
	"brine/internal/jinja/python"
	"brine/internal/value"
)

// scope holds the variables of a template, loop, macro or block. An if has none of its own.
type scope struct {
	parent *scope
	vars   []variable
	more   *value.Map // those past scanLimit
	setting
}

// setting is what a scope inherits from the one around it.
type setting struct {
	unit       *unit
	instance   *instance
	context    *scope // what blocks see
	autoescape bool
}

type variable struct {
	name  string
	value value.Value
}

const scanLimit = 24

func (s *scope) child() *scope { return &scope{parent: s, setting: s.setting} }

func (s *scope) clear() { s.vars, s.more = s.vars[:0], nil }

func (s *scope) own(name string) (value.Value, bool) {
	for i := range s.vars {
		if s.vars[i].name == name {
			return s.vars[i].value, true
		}
	}
	return s.more.Get(name)
}

func (s *scope) set(name string, v value.Value) {
	for i := range s.vars {
		if s.vars[i].name == name {
			s.vars[i].value = v
			return
		}
	}
	if len(s.vars) < scanLimit {
		s.vars = append(slices.Grow(s.vars, 4), variable{name, v})
		return
	}
	if s.more == nil {
		s.more = value.NewMap(scanLimit)
	}
	s.more.Set(name, v)
}

// visible returns the variables of s and of the scopes around it.
func (s *scope) visible() *value.Map {
	if s == nil {
		return value.NewMap(0)
	}
	all := s.parent.visible()
	for _, v := range s.vars {
		all.Set(v.name, v.value)
	}
	all.Update(s.more)
	return all
}

func (r *render) lookUp(name string) value.Value {
	for s := r.scope; s != nil; s = s.parent {
		if v, ok := s.own(name); ok {
			return v
		}
	}
	if name == "self" {
		return &templateSelf{r, r.scope.setting}
	}
	v, ok := r.globals[name]
	if ok {
		return v
	}
	if v, ok = r.global(name); !ok {
		return r.NoVariable(name, knownNames{r, r.scope})
	}
	if r.globals == nil {
		r.globals = map[string]value.Value{}
	}
	r.globals[name] = v
	return v
}

func (r *render) global(name string) (value.Value, bool) {
	if r.input.Globals != nil {
		v, ok, err := r.input.Globals.Lookup(name)
		if python.Check(err); ok {
			return v, true
		}
	}
	if i := slices.IndexFunc(r.options.Functions, func(f Function) bool { return f.Name == name }); i >= 0 {
		return &r.options.Functions[i], true
	}
	v := builtin.Global(name)
	return v, v != nil
}

// knownNames lists the variables that a mistyped one may have meant.
type knownNames struct {
	r     *render
	scope *scope
}

func (k knownNames) Names() []string {
	names := append(k.scope.visible().Names(), builtin.GlobalNames()...)
	for _, f := range k.r.options.Functions {
		names = append(names, f.Name)
	}
	if globals := k.r.input.Globals; globals != nil {
		names = append(names, globals.Names()...)
	}
	return names
}
