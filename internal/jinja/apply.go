package jinja

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/jinja/builtin"
	"brine/internal/jinja/python"
	"brine/internal/spell"
	"brine/internal/value"
)

// received pays for a result of the embedder, whose work the budget cannot see.
func (r *render) received(v value.Value, err error) value.Value {
	const typicalCost = 16
	python.Check(err)
	s, _ := python.AsText(v)
	r.Spend(typicalCost + len(s)/16)
	return v
}

// The exported methods below make a render the builtin.Host.

func (r *render) Autoescape() bool { return r.scope.autoescape }

func (r *render) Newline() string { return r.options.Newline() }

func (r *render) CanCall(v value.Value) bool {
	switch v.(type) {
	case python.Callable, Callable, *python.Undefined:
		return true
	}
	return false
}

func (r *render) Has(name string, test bool) bool {
	return r.added(name, test) != nil || builtin.Find(name, test) != nil
}

func (r *render) Apply(name string, test bool, v value.Value, args function.Args) value.Value {
	r.Spend(3)
	added := r.added(name, test)
	if added == nil {
		return r.applyBuiltin(name, test, v, args)
	}
	result := r.received(added.Run(&r.call, v, args))
	if test {
		return value.Bool(r.Truth(result))
	}
	return result
}

func (r *render) applyBuiltin(name string, test bool, v value.Value, args function.Args) value.Value {
	filter := builtin.Find(name, test)
	if filter == nil {
		python.Check(r.unknown(name, test))
	}
	return filter.Apply(builtin.Env{Runtime: r.Runtime, Host: r}, v, args)
}

// additions returns the embedder's filters or tests, and the word for one.
func (r *render) additions(test bool) ([]Filter, string) {
	if test {
		return r.options.Tests, "test"
	}
	return r.options.Filters, "filter"
}

func (r *render) added(name string, test bool) *Filter {
	all, _ := r.additions(test)
	for i := range all {
		if all[i].Name == name {
			return &all[i]
		}
	}
	return nil
}

func (r *render) unknown(name string, test bool) error {
	all, kind := r.additions(test)
	names := builtin.Names(test)
	for _, f := range all {
		names = append(names, f.Name)
	}
	return python.NameError(fmt.Sprintf("No %s named '%s'%s", kind, name, spell.Hint(name, names)))
}
