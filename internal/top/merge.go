package top

import (
	"cmp"
	"slices"
)

// merged gives one section for each environment. A target that comes again
// keeps its place, and combine says what it then gives.
func merged(sections []section, combine func(earlier, later rule) rule) []section {
	type key struct{ env, target string }
	var out []section
	places := map[key]int{}
	for _, s := range sections {
		i := slices.IndexFunc(out, func(o section) bool { return o.env == s.env })
		if i < 0 {
			i, out = len(out), append(out, section{env: s.env})
		}
		for _, rule := range s.rules {
			if at, known := places[key{s.env, rule.target}]; known {
				out[i].rules[at] = combine(out[i].rules[at], rule)
			} else {
				places[key{s.env, rule.target}] = len(out[i].rules)
				out[i].rules = append(out[i].rules, rule)
			}
		}
	}
	return out
}

func replace(_, later rule) rule { return later }

func unite(earlier, later rule) rule {
	earlier.matcher = cmp.Or(later.matcher, earlier.matcher)
	for _, e := range later.entries {
		same := func(known entry) bool { return known.Name == e.Name && known.env == e.env }
		if e.subfilter != nil || !slices.ContainsFunc(earlier.entries, same) {
			earlier.entries = append(earlier.entries, e)
		}
	}
	return earlier
}

func filter(sections []section, keep func(section) bool) []section {
	return slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return !keep(s) })
}

// baseFirst keeps all that base's top file says, and of another environment's
// file its own section, unless base has one for it.
func baseFirst(sections []section) []section {
	base := filter(sections, func(s section) bool { return s.from == "base" })
	return append(base, filter(sections, func(s section) bool {
		return s.env == s.from && !slices.ContainsFunc(base, func(b section) bool { return b.env == s.env })
	})...)
}

// ownSections keeps each environment's section from its own top file or, if it has none, from that of fallback.
func ownSections(sections []section, envs []string, fallback string) []section {
	var kept []section
	for _, env := range envs {
		from := env
		if !slices.ContainsFunc(sections, func(s section) bool { return s.from == env }) {
			from = fallback
		}
		kept = append(kept, filter(sections, func(s section) bool { return s.env == env && s.from == from })...)
	}
	return kept
}
