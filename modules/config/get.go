package config

import (
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/merge"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/sdb"
)

type getArgs struct {
	Key        string      `arg:"key,required" doc:"The key, which may be nested, as in a:b."`
	Default    value.Value `arg:"default" default:"''" doc:"What a missing key gives."`
	Delimiter  string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
	Merge      value.Value `arg:"merge" doc:"Merge what all the sources have: overwrite, or else recurse."`
	OmitOpts   bool        `arg:"omit_opts" doc:"Leave out the settings."`
	OmitPillar bool        `arg:"omit_pillar" doc:"Leave out the pillar."`
	OmitMaster bool        `arg:"omit_master" doc:"Leave out the pillar's key 'master'."`
	OmitGrains bool        `arg:"omit_grains" doc:"Leave out the grains."`
}

// get returns the source's own value, not a copy, unless it merges.
func get(h *modules.Host, args getArgs) (value.Value, error) {
	layers := omitted{args.OmitOpts, args.OmitGrains, args.OmitPillar, args.OmitMaster}.layers()
	if value.Equal(args.Merge, value.String(merge.Overwrite)) {
		layers = []layer{mergedLayer(layers, merge.Overwrite)}
	} else if args.Merge != nil {
		layers = []layer{mergedLayer(layers, merge.Recurse)}
	}
	found, err := args.first(h, layers)
	if err == nil && sdb.IsURI(found) {
		return h.Call("sdb.get", function.Positional(found))
	}
	return found, err
}

func (args getArgs) first(h *modules.Host, layers []layer) (value.Value, error) {
	name := args.Key
	if args.Delimiter != "" {
		name, _, _ = strings.Cut(name, args.Delimiter)
	}
	for _, load := range layers {
		data, err := load(h, name)
		if v, found := value.Traverse(data, args.Key, args.Delimiter); found || err != nil {
			return v, err
		}
	}
	return args.Default, nil
}

func mergedLayer(layers []layer, strategy merge.Strategy) layer {
	return func(h *modules.Host, name string) (*value.Map, error) {
		merged := value.NewMap(1)
		for _, load := range slices.Backward(layers) {
			data, err := load(h, name)
			if err != nil {
				return nil, err
			}
			if v, found := value.Step(data, name); found {
				strategy.Into(merged, value.MapOf(name, value.Copy(v)), h.Config.Bool("pillar_merge_lists"))
			}
		}
		return merged, nil
	}
}

type optionArgs struct {
	Name       string      `arg:"value,required" doc:"The name."`
	Default    value.Value `arg:"default" doc:"What a missing name gives, instead of empty text or an empty map."`
	OmitOpts   bool        `arg:"omit_opts" doc:"Leave out the settings."`
	OmitGrains bool        `arg:"omit_grains" doc:"Leave out the grains."`
	OmitPillar bool        `arg:"omit_pillar" doc:"Leave out the pillar."`
	OmitMaster bool        `arg:"omit_master" doc:"Leave out the pillar's key 'master'."`
	OmitAll    bool        `arg:"omit_all" doc:"Look only at the built-in defaults."`
	Wildcard   bool        `arg:"wildcard" doc:"Take the name for a glob, and return a map of all that match."`
}

func option(h *modules.Host, args optionArgs) (value.Value, error) {
	layers := omitted{args.OmitOpts, args.OmitGrains, args.OmitPillar, args.OmitMaster}.layers()
	if args.OmitAll {
		layers = []layer{defaultsLayer}
	}
	if args.Wildcard {
		found, err := collect(h, layers, pattern.CompileGlob(args.Name).Match)
		if found.Len() == 0 && args.Default != nil {
			return args.Default, err
		}
		return found, err
	}
	if args.Default == nil {
		args.Default = value.String("")
	}
	return getArgs{Key: args.Name, Default: args.Default}.first(h, layers)
}

type mergeArgs struct {
	Name       string      `arg:"value,required" doc:"The name."`
	Default    value.Value `arg:"default" default:"''" doc:"What a missing name gives."`
	OmitOpts   bool        `arg:"omit_opts" doc:"Leave out the settings."`
	OmitMaster bool        `arg:"omit_master" doc:"Leave out the pillar's key 'master'."`
	OmitPillar bool        `arg:"omit_pillar" doc:"Leave out the pillar."`
}

func mergeOption(h *modules.Host, args mergeArgs) (value.Value, error) {
	var result value.Value
	// Here the master's value is stronger than the pillar's.
	for i, load := range []layer{settingsLayer, masterLayer, pillarLayer} {
		if []bool{args.OmitOpts, args.OmitMaster, args.OmitPillar}[i] {
			continue
		}
		data, err := load(h, args.Name)
		if err != nil {
			return nil, err
		}
		result = joined(result, data.At(args.Name))
	}
	if result == nil {
		return getArgs{Key: args.Name, Default: args.Default}.first(h, []layer{defaultsLayer})
	}
	return result, nil
}

func joined(stronger, weaker value.Value) value.Value {
	switch stronger := stronger.(type) {
	case nil:
		return weaker
	case *value.Map:
		if weaker, ok := weaker.(*value.Map); ok {
			both := weaker.Clone()
			both.Update(stronger)
			return both
		}
	case *value.List:
		if more, ok := value.Items(weaker); ok {
			return value.NewList(slices.Concat(stronger.Items, more)...)
		}
	}
	return stronger
}
