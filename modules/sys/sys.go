// Package sys has the functions that describe the other functions and the
// states. It may import modules and the packages below it.
package sys

import (
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the sys.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		describing(functions, "sys.doc", "Return the manual of execution functions.", manuals(FunctionManual)),
		describing(functions, "sys.list_functions", "List execution functions.", names),
		describing(functions, "sys.list_modules", "List the modules that have execution functions.", moduleNames),
		describing(functions, "sys.argspec", "Return the parameters of execution functions.", argspecs),
		describing(states, "sys.state_doc", "Return the manual of state functions.", manuals(StateManual)),
		describing(states, "sys.list_state_functions", "List state functions.", names),
		describing(states, "sys.list_state_modules", "List the modules that have state functions.", moduleNames),
		describing(states, "sys.state_argspec", "Return the parameters of state functions.", argspecs),
		modules.Declare(function.Info{Name: "sys.reload_modules", Effect: function.Pure,
			Doc: "Return True. There is nothing to reload: each call looks at the host anew."},
			func(*modules.Host, modules.NoArgs) (bool, error) { return true, nil }),
	}
}

func functions(h *modules.Host) function.Catalog { return h.Functions }
func states(h *modules.Host) function.Catalog    { return h.States }

type selectArgs struct {
	Patterns []string `arg:"args,variadic" alias:"module" doc:"Modules, full names or globs of full names. None means all."`
}

// entry is a function under one of its names.
type entry struct {
	name string
	*function.Signature
}

func describing(catalog func(*modules.Host) function.Catalog, name, doc string, describe func([]entry) value.Value) *modules.Func {
	info := function.Info{Name: name, Effect: function.Pure, Doc: doc, Example: "file 'user.*'"}
	return modules.Declare(info, func(h *modules.Host, args selectArgs) (value.Value, error) {
		entries, err := args.from(catalog(h))
		return describe(entries), err
	})
}

func (args selectArgs) from(catalog function.Catalog) ([]entry, error) {
	var entries []entry
	for _, name := range catalog.Names() {
		selects := func(glob string) bool {
			return glob == "" || strings.TrimSuffix(glob, ".") == moduleOf(name) || pattern.Match(glob, name)
		}
		if len(args.Patterns) > 0 && !slices.ContainsFunc(args.Patterns, selects) {
			continue
		}
		signature, err := catalog.Signature(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{name, signature})
	}
	return entries, nil
}

func moduleOf(name string) string {
	module, _, _ := strings.Cut(name, ".")
	return module
}

func names(entries []entry) value.Value {
	list := value.NewList()
	for _, e := range entries {
		list.Append(value.String(e.name))
	}
	return list
}

func moduleNames(entries []entry) value.Value {
	var all []string
	for _, e := range entries {
		all = append(all, moduleOf(e.name))
	}
	slices.Sort(all)
	return value.Of(slices.Compact(all))
}

func byName(entries []entry, describe func(*function.Signature) value.Value) value.Value {
	described := value.NewMap(len(entries))
	for _, e := range entries {
		described.Set(e.name, describe(e.Signature))
	}
	return described
}

func manuals(manual func(*function.Signature) string) func([]entry) value.Value {
	return func(entries []entry) value.Value {
		return byName(entries, func(s *function.Signature) value.Value { return value.String(manual(s)) })
	}
}

func argspecs(entries []entry) value.Value { return byName(entries, argspec) }
