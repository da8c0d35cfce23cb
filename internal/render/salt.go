package render

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

// saltObject is the variable salt: salt['cmd.run'], salt.cmd.run and 'cmd.run' in salt.
type saltObject struct{ renderer *Renderer }

func (*saltObject) TypeName() string { return "salt" }

// Names lists modules as well as functions, for spelling guesses.
func (s *saltObject) Names() []string {
	names := s.renderer.Functions.Names()
	for _, name := range names {
		module, _, _ := strings.Cut(name, ".")
		names = append(names, module)
	}
	return slices.Compact(names)
}

func (s *saltObject) functions() value.Value { return value.Of(s.renderer.Functions.Names()) }

func (s *saltObject) Items() ([]value.Value, error) { return value.Listed(s.functions()), nil }

func (s *saltObject) Contains(item value.Value) (bool, error) {
	name, ok := item.(value.String)
	return ok && s.renderer.Host.Has(string(name)), nil
}

func (s *saltObject) Item(key value.Value) (value.Value, bool, error) {
	if found, _ := s.Contains(key); !found {
		return nil, false, nil
	}
	return &saltFunction{s.renderer, value.Str(key)}, true, nil
}

func (s *saltObject) Attr(name string) (value.Value, bool, error) {
	switch {
	case name == "get":
		return &jinja.Function{Name: "salt.get", Run: s.get}, true, nil
	case name == "keys":
		keys := func(*jinja.Call, function.Args) (value.Value, error) { return s.functions(), nil }
		return &jinja.Function{Name: "salt.keys", Run: keys}, true, nil
	case s.renderer.Functions.HasModule(name):
		return &saltModule{s, name}, true, nil
	}
	return nil, false, nil
}

func (s *saltObject) get(_ *jinja.Call, args function.Args) (value.Value, error) {
	given := args.Positional
	if len(given) == 0 || len(given) > 2 || args.Keywords.Len() > 0 {
		return nil, errors.New("salt.get takes the name of a function, and may take a default")
	}
	f, found, _ := s.Item(given[0])
	if !found && len(given) == 2 {
		return given[1], nil
	}
	return f, nil
}

// saltModule is salt.cmd.
type saltModule struct {
	salt *saltObject
	name string
}

func (m *saltModule) TypeName() string { return "salt." + m.name }

func (m *saltModule) Attr(name string) (value.Value, bool, error) {
	return m.salt.Item(value.String(m.name + "." + name))
}

func (m *saltModule) Names() (names []string) {
	for _, full := range m.salt.Names() {
		if name, found := strings.CutPrefix(full, m.name+"."); found {
			names = append(names, name)
		}
	}
	return names
}

// saltFunction is salt.cmd.run.
type saltFunction struct {
	renderer *Renderer
	name     string
}

func (*saltFunction) TypeName() string { return "function" }

func (f *saltFunction) String() string { return "<function " + f.name + ">" }

func (f *saltFunction) Call(c *jinja.Call, args function.Args) (value.Value, error) {
	args, undefined := plainArgs(c, args)
	args.Pos = c.Pos()
	if undefined == nil {
		return f.renderer.Host.Evaluate(f.name, args)
	}
	// Formulas leave undefined values in defaults, and in the branches of a lookup
	// table that are for other hosts. Only a function that can do no harm gets them.
	if declared, err := f.renderer.Functions.Signature(f.name); err != nil || declared.Effect != function.Pure {
		return nil, undefined
	}
	result, err := f.renderer.Host.Evaluate(f.name, args)
	if err != nil {
		return nil, undefined
	}
	return result, nil
}

// plainArgs makes each argument plain that can be, and says why another cannot.
// A map stays the same map, since the function may change it.
func plainArgs(c *jinja.Call, args function.Args) (_ function.Args, failure error) {
	convert := func(v value.Value) value.Value {
		plain, err := c.Plain(v)
		if err != nil {
			failure = cmp.Or(failure, err)
			return v
		}
		if m, ok := v.(*value.Map); ok && plain != v {
			m.Update(plain.(*value.Map))
			return m
		}
		return plain
	}
	out := function.Args{Positional: make([]value.Value, len(args.Positional)), Keywords: value.NewMap(args.Keywords.Len())}
	for i, v := range args.Positional {
		out.Positional[i] = convert(v)
	}
	for key, v := range args.Keywords.All() {
		out.Keywords.SetKey(key, convert(v))
	}
	return out, failure
}
