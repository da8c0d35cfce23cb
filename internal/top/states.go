package top

import (
	"cmp"
	"fmt"
	"slices"

	"brine/internal/render"
)

// States returns what the state top files give to the minion that r renders for.
// It follows these settings of r.Config: id, nodegroups, state_top, saltenv (which
// picks one environment alone), state_top_saltenv, top_file_merging_strategy,
// env_order and default_top.
func States(r *render.Renderer) (Selection, error) {
	known, err := r.Files.Envs()
	if err != nil {
		return nil, err
	}
	sections, err := stateSections(r, topEnvs(r, known))
	if err != nil {
		return nil, err
	}
	chooser := stateChooser{Renderer: r, envs: known}
	for _, s := range sections {
		if only := r.Config.Text("saltenv"); only != "" && only != s.env {
			continue
		}
		if err := chooser.choose(s.env, s.rules); err != nil {
			return nil, err
		}
	}
	return chooser.selection, nil
}

// topEnvs returns the environments whose top files count, in order.
func topEnvs(r *render.Renderer, known []string) []string {
	if env := cmp.Or(r.Config.Text("saltenv"), r.Config.Text("state_top_saltenv")); env != "" {
		return []string{env}
	}
	if order := r.Config.Texts("env_order"); len(order) > 0 {
		return slices.DeleteFunc(distinct(order), func(env string) bool { return !slices.Contains(known, env) })
	}
	return distinct(append([]string{"base"}, known...))
}

func distinct(envs []string) []string {
	var out []string
	for _, env := range envs {
		if !slices.Contains(out, env) {
			out = append(out, env)
		}
	}
	return out
}

func stateSections(r *render.Renderer, envs []string) ([]section, error) {
	sections, err := reader{Renderer: r, optionalIncludes: true}.read(envs)
	if err != nil {
		return nil, err
	}
	switch strategy := r.Config.Text("top_file_merging_strategy"); strategy {
	case "merge":
		return merged(baseFirst(sections), replace), nil
	case "same":
		return merged(ownSections(sections, envs, r.Config.Text("default_top")), replace), nil
	case "merge_all":
		return merged(sections, unite), nil
	default:
		return nil, fmt.Errorf("top_file_merging_strategy is '%s', but must be merge, same or merge_all", strategy)
	}
}

type stateChooser struct {
	*render.Renderer
	envs      []string
	selection Selection
}

func (c *stateChooser) choose(env string, rules []rule) error {
	for _, rule := range rules {
		matched, err := rule.matches(c.Renderer)
		if err != nil {
			return err
		}
		if !matched {
			continue
		}
		c.selection.add(env)
		for _, e := range rule.entries {
			switch {
			case e.subfilter != nil:
				if err := c.choose(env, e.subfilter); err != nil {
					return err
				}
			case e.env == "":
				c.selection.add(env, e.Item)
			case slices.Contains(c.envs, e.env):
				c.selection.add(e.env, e.Item)
			}
		}
	}
	return nil
}
