package top

import (
	"cmp"
	"slices"

	"brine/internal/render"
)

// Pillar returns what the pillar top files of envs give to the minion that r
// renders for, each name once. If only is not "", other environments' sections are left out.
func Pillar(r *render.Renderer, envs []string, only string) (Selection, error) {
	sections, err := reader{Renderer: r}.read(distinct(envs))
	if err != nil {
		return nil, err
	}
	var selection Selection
	for _, s := range merged(sections, replace) {
		if only != "" && only != s.env {
			continue
		}
		items, err := choosePillar(r, s.rules)
		if err != nil {
			return nil, err
		}
		if len(items) > 0 {
			selection.add(s.env, items...)
		}
	}
	return selection, nil
}

func choosePillar(r *render.Renderer, rules []rule) ([]Item, error) {
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.order, b.order) })
	var items []Item
	chosen, optional := map[string]bool{}, map[string]bool{}
	for _, rule := range rules {
		matched, err := rule.matches(r)
		if err != nil {
			return nil, &FileError{rule.pos.File, err}
		}
		for _, e := range rule.entries {
			if e.env != "" || e.subfilter != nil { // for states only
				continue
			}
			// As in Salt, ignore_missing under any target holds for the name everywhere.
			optional[e.Name] = optional[e.Name] || rule.ignoreMissing
			if matched && !chosen[e.Name] {
				chosen[e.Name], items = true, append(items, e.Item)
			}
		}
	}
	for i := range items {
		items[i].IgnoreMissing = optional[items[i].Name]
	}
	return items, nil
}
