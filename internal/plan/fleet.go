package plan

import (
	"maps"
	"slices"

	"brine/internal/pack"
	"brine/internal/value"
)

// Fleet is the answers of all targeted minions.
type Fleet struct {
	Reports map[string]Report
	Errors  map[string]string // of the minions without a report
}

// Minions returns the ids of those with a report, in order.
func (f Fleet) Minions() []string { return slices.Sorted(maps.Keys(f.Reports)) }

// Count returns the number of steps with an action, over all minions.
func (f Fleet) Count(action Action) (count int) {
	for _, report := range f.Reports {
		for _, step := range report.Steps {
			if lookOf(step.Action).action == action {
				count++
			}
		}
	}
	return count
}

// Differing returns the minions that have a step.
func (f Fleet) Differing() []string {
	return slices.DeleteFunc(f.Minions(), func(id string) bool { return len(f.Reports[id].Steps) == 0 })
}

// Value returns the form for programs.
func (f Fleet) Value() value.Value {
	minions, summary := value.NewMap(len(f.Reports)), value.NewMap(0)
	for _, id := range f.Minions() {
		report := f.Reports[id]
		minions.Set(id, value.MapOf("steps", report.Steps, "unchanged", report.Unchanged, "warnings", report.Warnings))
	}
	for _, look := range looks {
		summary.Set(string(look.action), value.Int(f.Count(look.action)))
	}
	return value.MapOf("format", Format, "minions", minions, "errors", f.Errors, "summary", summary)
}

// group is the items that exactly these minions have.
type group[T any] struct {
	minions []string
	items   []T
}

// groupItems lists each distinct item once, so that one step which differs
// from host to host does not repeat all the others. The largest group comes first.
func groupItems[T any](minions []string, itemsOf func(minion string) []T) (groups []*group[T]) {
	var distinct []*group[T]
	byItem := map[string]*group[T]{}
	for _, minion := range minions {
		for _, item := range itemsOf(minion) {
			key := string(pack.Of(value.Of(item)))
			if byItem[key] == nil {
				byItem[key] = &group[T]{items: []T{item}}
				distinct = append(distinct, byItem[key])
			}
			if g := byItem[key]; len(g.minions) == 0 || g.minions[len(g.minions)-1] != minion {
				g.minions = append(g.minions, minion)
			}
		}
	}
	byMinions := map[string]*group[T]{}
	for _, g := range distinct {
		if key := string(pack.Of(value.Of(g.minions))); byMinions[key] == nil {
			byMinions[key], groups = g, append(groups, g)
		} else {
			byMinions[key].items = append(byMinions[key].items, g.items...)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group[T]) int { return len(b.minions) - len(a.minions) })
	return groups
}
