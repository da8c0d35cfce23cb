package grains

import (
	"errors"
	"fmt"

	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
)

type filterByArgs struct {
	Table *value.Map `arg:"lookup_dict,required" doc:"The entries, under keys that may be globs."`
	Grain string     `arg:"grain" default:"os_family" doc:"The grain to look up. Of a list, the first item with an entry counts."`
	Filter
}

func filterBy(h *modules.Host, args filterByArgs) (value.Value, error) {
	return args.Pick(args.Table, h.Grains(), args.Grain)
}

// Filter is the parameters that grains.filter_by and pillar.filter_by share.
type Filter struct {
	Merge   *value.Map  `arg:"merge" doc:"Values to merge into the entry."`
	Default value.Value `arg:"default" default:"default" doc:"The key of the entry to take if none matches."`
	Base    value.Value `arg:"base" doc:"The key of an entry to merge the chosen one over."`
}

// Pick returns the entry of table that the value at path in data selects. Formulas
// rely on Salt's sharing: unless it lies over a base, the result is the table's
// own entry, and Merge changes it in place.
func (f Filter) Pick(table, data *value.Map, path string) (value.Value, error) {
	entry := lookUp(table, data, path)
	if entry == nil {
		entry, _ = table.GetKey(f.Default)
	}
	entry, err := f.overBase(table, entry)
	if err != nil || f.Merge.Len() == 0 {
		return entry, err
	}
	switch entry := entry.(type) {
	case nil:
		return f.Merge, nil
	case *value.Map:
		entry.Merge(f.Merge.Copy(), false)
		return entry, nil
	}
	return nil, fmt.Errorf("filter_by can merge only into a map, but the entry is of type %s", entry.TypeName())
}

func lookUp(table, data *value.Map, path string) value.Value {
	found, ok := value.Traverse(data, path, ":")
	if !ok {
		return nil
	}
	candidates := []value.Value{found}
	if list, ok := found.(*value.List); ok {
		candidates = list.Items
	}
	for _, candidate := range candidates {
		if entry := firstMatch(table, value.Str(candidate)); entry != nil {
			return entry
		}
	}
	return nil
}

func firstMatch(table *value.Map, text string) value.Value {
	for key, entry := range table.All() {
		if pattern.Match(value.Str(key), text) {
			return entry
		}
	}
	return nil
}

func (f Filter) overBase(table *value.Map, entry value.Value) (value.Value, error) {
	base, found := table.GetKey(f.Base)
	if !found || !value.Truth(f.Base) {
		return entry, nil
	}
	if entry == nil {
		return base, nil
	}
	below, ok := base.(*value.Map)
	if !ok {
		return entry, nil
	}
	above, ok := entry.(*value.Map)
	if !ok {
		return nil, errors.New("filter_by default and look-up values must both be dictionaries.")
	}
	merged := below.Copy()
	merged.Merge(above, false)
	return merged, nil
}
