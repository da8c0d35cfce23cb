// Package environ reads and sets the environment of the programs that a job
// runs. The daemon's own is never changed. It may import modules and the packages below it.
package environ

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type getArgs struct {
	Key     string      `arg:"key,required" doc:"The variable."`
	Default value.Value `arg:"default" default:"''" doc:"The result if it is not set."`
}

type itemArgs struct {
	Keys    []string    `arg:"keys,required" doc:"The variables."`
	Default value.Value `arg:"default" default:"''" doc:"The value of one that is not set."`
}

type hasValueArgs struct {
	Key   string  `arg:"key,required" doc:"The variable."`
	Value *string `arg:"value" doc:"The value that it must have. The default is any."`
}

// Functions returns the environ functions.
func Functions() []*modules.Func {
	return append(setFunctions(),
		modules.Declare(function.Info{Name: "environ.get", Doc: "Return an environment variable.", Example: "PATH", Effect: function.Reads}, get),
		modules.Declare(function.Info{Name: "environ.item", Doc: "Return some environment variables.", Example: "'[HOME, PATH]'", Effect: function.Reads}, item),
		modules.Declare(function.Info{Name: "environ.items", Doc: "Return the whole environment.", Effect: function.Reads},
			func(h *modules.Host, _ modules.NoArgs) (map[string]string, error) { return h.Process.Env.All(), nil }),
		modules.Declare(function.Info{Name: "environ.has_value", Doc: "Say whether an environment variable is set.", Example: "LANG C.UTF-8", Effect: function.Reads}, hasValue),
	)
}

func get(h *modules.Host, a getArgs) (value.Value, error) { return lookup(h, a.Key, a.Default), nil }

func item(h *modules.Host, a itemArgs) (*value.Map, error) {
	found := value.NewMap(len(a.Keys))
	for _, key := range a.Keys {
		found.Set(key, lookup(h, key, a.Default))
	}
	return found, nil
}

func lookup(h *modules.Host, name string, fallback value.Value) value.Value {
	if text, set := h.Process.Env.Lookup(name); set {
		return value.String(text)
	}
	return fallback
}

func hasValue(h *modules.Host, a hasValueArgs) (bool, error) {
	text, set := h.Process.Env.Lookup(a.Key)
	return set && (a.Value == nil || *a.Value == text), nil
}
