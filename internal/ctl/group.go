package ctl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/control"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
)

func (s *screen) printKept() error {
	if s.tally == nil || !s.Static && !s.Group || len(s.kept) == 0 && len(s.documented) > 0 {
		return nil
	}
	all, like := value.NewMap(len(s.kept)), pubsub.Result{Status: pubsub.Returned}
	for _, minions := range s.groups() {
		result := s.kept[minions[0]]
		answer := value.MapOf(strings.Join(minions, ", "), control.Answer(result))
		if !s.Static {
			if err := s.print(answer, result); err != nil {
				return err
			}
			continue
		}
		all.Update(answer)
		like.Outputter = cmp.Or(like.Outputter, result.Outputter)
	}
	if !s.Static {
		return nil
	}
	return s.print(all, like)
}

// groups returns the minions with equal answers together, or else each alone. The commonest answer comes first.
func (s *screen) groups() (groups [][]string) {
	index := map[string]int{}
	for _, minion := range slices.Sorted(maps.Keys(s.kept)) {
		key := minion
		if s.Group {
			key = likeness(s.kept[minion])
		}
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], minion)
	}
	slices.SortStableFunc(groups, func(a, b []string) int { return len(b) - len(a) })
	return groups
}

// likeness is the same for results that differ only in the times and process ids of a state run.
func likeness(result pubsub.Result) string {
	if result.Outputter == "highstate" {
		answer := control.Answer(result)
		states, _ := answer.(*value.Map)
		for _, state := range states.All() {
			fields, _ := state.(*value.Map)
			changes, _ := fields.At("changes").(*value.Map)
			fields.Delete("start_time")
			fields.Delete("duration")
			changes.Delete("pid")
		}
		result.Value = pack.Of(answer)
	}
	return fmt.Sprint(result.Status, result.Code, string(result.Value))
}
