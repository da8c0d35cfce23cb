package output

import (
	"fmt"
	"math"
	"slices"

	"brine/internal/value"
)

// compress folds the states that one declaration made through names into one for each result.
func compress(states []state) []state {
	type declaration struct{ module, id, sls, result string }
	var groups [][]state
	places := map[declaration]int{}
	for _, s := range states {
		key := declaration{s.module, s.id, s.field("__sls__"), s.field("result")}
		if place, seen := places[key]; seen {
			groups[place] = append(groups[place], s)
		} else {
			places[key], groups = len(groups), append(groups, []state{s})
		}
	}
	folded := make([]state, len(groups))
	for i, group := range groups {
		folded[i] = fold(group)
	}
	return folded
}

func fold(group []state) state {
	all := group[0]
	if len(group) == 1 {
		return all
	}
	all.Map = all.Clone()
	all.name = fmt.Sprintf("state_compressed_%s_%s_%s", all.field("__sls__"), all.id, all.field("result"))
	all.id = fmt.Sprintf("%s (%d)", all.id, len(group))
	took, byName := 0.0, value.NewMap(0)
	for _, s := range group {
		took += s.number("duration")
		if s.changed {
			byName.Set(s.name, s.At("changes"))
		}
	}
	all.Set("duration", value.Float(math.Round(took*1000)/1000))
	if slices.ContainsFunc(group[1:], func(s state) bool { return s.changed }) {
		all.Set("changes", value.MapOf("compressed changes", byName))
		all.changed, all.hosts = true, nil
	}
	return all
}
