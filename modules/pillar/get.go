package pillar

import (
	"brine/internal/value"
	"brine/modules"
)

// notSet is the declared default, since None and empty text are both defaults that callers give.
const notSet = value.String("<not set>")

type getArgs struct {
	Key        string      `arg:"key,required" doc:"The key, which may be nested, as in a:b."`
	Default    value.Value `arg:"default" default:"<not set>" doc:"What a missing key gives. Without it, empty text, or an error if pillar_raise_on_missing is set."`
	Merge      bool        `arg:"merge" doc:"Merge the value over a copy of the default, if both are maps or both are lists."`
	MergeLists *bool       `arg:"merge_nested_lists" doc:"Join the lists inside merged maps. The default is pillar_merge_lists."`
	Delimiter  string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
	envArgs
}

// get returns the pillar's own value, not a copy: formulas change it in place.
func get(h *modules.Host, args getArgs) (value.Value, error) {
	pillar, err := args.load(h, nil)
	if err != nil {
		return nil, err
	}
	v, found := value.Traverse(pillar, args.Key, args.Delimiter)
	switch {
	case found && args.Merge:
		return args.overDefault(h, v), nil
	case found:
		return v, nil
	case args.Merge && !value.Equal(args.Default, notSet):
		return value.Copy(args.Default), nil
	case !value.Equal(args.Default, notSet):
		return args.Default, nil
	case h.Config.Bool("pillar_raise_on_missing"):
		return nil, notFound(args.Key)
	}
	return value.String(""), nil
}

func (args getArgs) overDefault(h *modules.Host, v value.Value) value.Value {
	joinLists := h.Config.Bool("pillar_merge_lists")
	if args.MergeLists != nil {
		joinLists = *args.MergeLists
	}
	if _, isList := v.(*value.List); isList {
		joinLists = true
	}
	// As the values of one key, two maps or two lists merge, and any other value replaces the default.
	merged := value.MapOf(args.Key, value.Copy(args.Default))
	merged.Merge(value.MapOf(args.Key, v), joinLists)
	return merged.At(args.Key)
}
