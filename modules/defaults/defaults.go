// Package defaults reads a formula's defaults and merges settings over them.
// It may import modules and the packages below it.
package defaults

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/serializer"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the defaults functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "defaults.get", Doc: "Return a value from a formula's defaults.yaml or defaults.json.", Example: "core:users:root", Effect: function.Pure}, get),
		modules.Declare(function.Info{Name: "defaults.merge", Doc: "Merge one map into another, at every depth.", Example: "'{a: {x: 1}}' '{a: {y: 2}}'", Effect: function.Pure}, merge),
		modules.Declare(function.Info{Name: "defaults.update", Doc: "Give each map within a map the defaults that it lacks.", Example: "'{web1: {port: 81}}' '{port: 80, tls: true}'", Effect: function.Pure}, update),
		modules.Declare(function.Info{Name: "defaults.deepcopy", Doc: "Return a copy that shares nothing with the original.", Example: "'{a: [1]}'", Effect: function.Pure}, deepCopy),
	}
}

type getArgs struct {
	Key     string      `arg:"key,required" doc:"The formula's folder, and then a path of keys, joined by colons."`
	Default value.Value `arg:"default" default:"''" doc:"The result if the path leads nowhere."`
}

func get(h *modules.Host, a getArgs) (value.Value, error) {
	formula, path, _ := strings.Cut(a.Key, ":")
	all, err := load(h, formula)
	if err != nil || path == "" {
		return all, err
	}
	if v, found := value.Traverse(all, path, ":"); found {
		return v, nil
	}
	return a.Default, nil
}

// load gives None if the formula has no defaults.
func load(h *modules.Host, formula string) (value.Value, error) {
	for _, name := range []string{"yaml", "json"} {
		file := formula + "/defaults." + name
		content, err := h.Files.Read(fileserver.Ref{Env: h.Saltenv, Path: file})
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		format, err := serializer.Named(name)
		if err != nil {
			return nil, err
		}
		all, err := format.Deserialize(source.Text{File: file, Content: content}, nil)
		if !value.Truth(all) {
			return value.NewMap(0), err
		}
		return all, err
	}
	return nil, nil
}

type placeArgs struct {
	InPlace     bool `arg:"in_place" default:"True" doc:"Change dest, instead of a copy."`
	ConvertNone bool `arg:"convert_none" default:"True" doc:"Take None for an empty map."`
}

// target returns the map to change.
func (a placeArgs) target(dest, other *value.Map) (*value.Map, error) {
	switch {
	case !a.ConvertNone && (dest == nil || other == nil):
		return nil, errors.New("only maps can be merged, and convert_none is off")
	case !a.InPlace:
		return dest.Copy(), nil
	case dest == nil:
		return nil, errors.New("dest must be a map to be changed in place")
	}
	return dest, nil
}

type mergeArgs struct {
	Dest      *value.Map `arg:"dest" doc:"The map to change."`
	Source    *value.Map `arg:"src" doc:"The map whose values win."`
	JoinLists bool       `arg:"merge_lists" doc:"Add to a list the items that it lacks, instead of replacing it."`
	placeArgs
}

func merge(_ *modules.Host, a mergeArgs) (*value.Map, error) {
	merged, err := a.target(a.Dest, a.Source)
	if err == nil {
		merged.Merge(a.Source, a.JoinLists)
	}
	return merged, err
}

type updateArgs struct {
	Dest      *value.Map `arg:"dest" doc:"A map of maps, whose values win."`
	Defaults  *value.Map `arg:"defaults" doc:"What each of them starts from."`
	JoinLists bool       `arg:"merge_lists" default:"True" doc:"Add to a list the items that it lacks, instead of replacing it."`
	placeArgs
}

func update(h *modules.Host, a updateArgs) (*value.Map, error) {
	nodes, err := a.target(a.Dest, a.Defaults)
	if err != nil {
		return nil, err
	}
	for name, node := range nodes.All() {
		one := mergeArgs{Dest: a.Defaults, JoinLists: a.JoinLists, placeArgs: placeArgs{ConvertNone: a.ConvertNone}}
		if err := function.Convert(&one.Source, node); err != nil {
			return nil, fmt.Errorf("the value of %s: %w", value.Str(name), err)
		}
		merged, err := merge(h, one)
		if err != nil {
			return nil, err
		}
		nodes.SetKey(name, merged)
	}
	return nodes, nil
}

type copyArgs struct {
	Source value.Value `arg:"source,required" doc:"The value to copy."`
}

func deepCopy(_ *modules.Host, a copyArgs) (value.Value, error) { return value.Copy(a.Source), nil }
