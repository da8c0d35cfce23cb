package top

import (
	"cmp"
	"slices"

	"brine/internal/render"
	"brine/internal/value"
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

// PillarTargets maps each environment of the pillar top files to all of its targets, and those to what they give.
func PillarTargets(r *render.Renderer, envs []string) (*value.Map, error) {
	sections, err := reader{Renderer: r}.read(distinct(envs))
	byEnv := value.NewMap(0)
	for _, s := range merged(sections, replace) {
		targets := value.NewMap(len(s.rules))
		for _, rule := range inOrder(s.rules) {
			given := value.NewList()
			if rule.matcher != "" {
				given.Append(value.MapOf("match", rule.matcher))
			}
			for _, e := range rule.entries {
				if !e.forStates() {
					given.Append(value.String(e.Name))
				}
			}
			targets.Set(rule.target, given)
		}
		byEnv.Set(s.env, targets)
	}
	return byEnv, err
}

func inOrder(rules []rule) []rule {
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.order, b.order) })
	return rules
}

// forStates says whether e is of a kind that a pillar passes over.
func (e entry) forStates() bool { return e.env != "" || e.subfilter != nil }

func choosePillar(r *render.Renderer, rules []rule) ([]Item, error) {
	var items []Item
	chosen, optional := map[string]bool{}, map[string]bool{}
	for _, rule := range inOrder(rules) {
		matched, err := rule.matches(r)
		if err != nil {
			return nil, &FileError{rule.pos.File, err}
		}
		for _, e := range rule.entries {
			if e.forStates() {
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
