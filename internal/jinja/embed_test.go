package jinja_test

import (
	"errors"
	"slices"
	"testing"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

var errUnreachable = errors.New("the pillar is unreachable")

// host counts how often each global is made.
type host map[string]int

func (host) Names() []string { return []string{"grains", "pillar", "registry"} }

func (h host) Lookup(name string) (value.Value, bool, error) {
	switch h[name]++; name {
	case "grains":
		return value.MapOf("id", "web1"), true, nil
	case "pillar":
		return nil, false, errUnreachable
	}
	return &registry{}, name == "registry", nil
}

// registry is an object with every interface.
type registry struct{}

func (*registry) TypeName() string                     { return "registry" }
func (*registry) Items() ([]value.Value, error)        { return []value.Value{value.Int(1)}, nil }
func (*registry) Contains(v value.Value) (bool, error) { return v == value.String("x"), nil }

func (*registry) Attr(name string) (value.Value, bool, error) {
	return value.String("attr"), name == "a", nil
}

func (*registry) Item(key value.Value) (value.Value, bool, error) {
	return value.String("item"), key == value.String("i"), nil
}

func (*registry) Call(c *jinja.Call, args function.Args) (value.Value, error) {
	args, err := c.PlainArgs(args)
	return value.Tuple{value.Tuple(args.Positional), args.Keywords}, err
}

// withFolder gives each loaded template a variable of its own.
type withFolder struct{ files }

func (w withFolder) Load(name, from string) (jinja.Template, error) {
	t, err := w.files.Load(name, from)
	t.Vars = value.MapOf("folder", name+" from "+from)
	return t, err
}

func TestEmbedding(t *testing.T) {
	options := jinja.Options{
		Filters: []jinja.Filter{{Name: "upper", Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
			upper, err := c.Builtin("upper", v, args)
			return value.String(value.Str(upper) + c.Host.(string)), err
		}}},
		Tests: []jinja.Filter{{Name: "filled", Run: func(c *jinja.Call, v value.Value, _ function.Args) (value.Value, error) {
			items, err := c.Items(v)
			return value.Int(len(items)), err
		}}},
		Functions: []jinja.Function{{Name: "where", Run: func(c *jinja.Call, _ function.Args) (value.Value, error) {
			return value.Of([]any{c.Pos().String(), c.Variables()}), nil
		}}},
	}
	for main, want := range map[string]string{
		"{{ ['a'] | map('upper') | first }} {{ 'a' is filled }}":                                     "A! True",
		"{% set x = 1 %}{{ where() }}":                                                               "['main:1', {'folder': 'top', 'x': 1}]",
		"{% do grains.update(id='x') %}{% import 'lib' as a %}{{ a }}":                               "x lib from main",
		"{% import 'lib' as a with context %}{{ a }}":                                                "web1 top",
		"{% set r = registry %}{{ [r.a, r['a'], r.i, r['i'], r.z is defined, 'x' in r, r | list] }}": "['attr', 'attr', 'item', 'item', False, True, [1]]",
		"{{ registry([range(2)], {'k': 'a' | safe}, k={'a': 1}.keys(), g=[1] | select) }}":           "(([[0, 1]], {'k': 'a'}), {'k': ['a'], 'g': [1]})",
		"{% set l = [[]] %}{{ registry(l)[0][0] is sameas l }} {{ registry is callable }}":           "True True",
	} {
		globals := host{}
		in := jinja.Input{Template: template("main", main), Globals: globals, Host: "!"}
		in.Vars, in.Loader = value.MapOf("folder", "top"), withFolder{files{"lib": "{{ grains.id }} {{ folder }}"}}
		if text, err := render(t, options, in); err != nil || text.Content != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", main, text.Content, err, want)
		}
		if slices.ContainsFunc(globals.Names(), func(name string) bool { return globals[name] > 1 }) {
			t.Errorf("%s makes a global twice: %v", main, globals)
		}
	}
}

func TestFailingGlobalFailsTheRender(t *testing.T) {
	in := jinja.Input{Template: template("main", "{{ pillar is defined }}"), Globals: host{}}
	if _, err := render(t, jinja.Options{}, in); !errors.Is(err, errUnreachable) {
		t.Errorf("got %v", err)
	}
}
