package top

import "brine/internal/render"

// Rules returns what each target of the top files gives, whether or not it matches the minion that r renders for.
func Rules(r *render.Renderer) ([]Selection, error) {
	envs, err := r.Files.Envs()
	if err != nil {
		return nil, err
	}
	sections, err := reader{Renderer: r, optionalIncludes: true}.read(topEnvs(r, envs))
	var all []Selection
	for _, s := range sections {
		all = appendRules(all, s.env, s.rules)
	}
	return all, err
}

func appendRules(all []Selection, env string, rules []rule) []Selection {
	for _, rule := range rules {
		var given Selection
		for _, e := range rule.entries {
			switch e.IgnoreMissing = rule.ignoreMissing; {
			case e.subfilter != nil:
				all = appendRules(all, env, e.subfilter)
			case e.env != "":
				given.add(e.env, e.Item)
			default:
				given.add(env, e.Item)
			}
		}
		if given != nil {
			all = append(all, given)
		}
	}
	return all
}
