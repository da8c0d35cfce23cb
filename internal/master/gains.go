package master

import (
	"slices"
	"strings"

	"brine/internal/standin"
	"brine/internal/value"
)

// gains says whether the pillar after a change of grains holds a key, a text or
// a secret that the minion neither had before nor supplied in its grains.
func gains(had, gained standin.Pillar, before, after *value.Map, changed []string) bool {
	known := map[string]bool{}
	know := func(v value.Value) { known[value.Str(v)] = true }
	eachScalar(had.Data, know)
	// A text that was built from an old grain may now be built from the new one.
	swap := swapper(before, after, changed)
	eachScalar(had.Data, func(v value.Value) { known[swap.Replace(value.Str(v))] = true })
	eachScalar(after, know)

	found := slices.ContainsFunc(gained.Secrets, func(secret string) bool { return !known[secret] })
	eachScalar(gained.Data, func(v value.Value) {
		switch v.(type) {
		case value.String, value.Bytes:
			found = found || !known[value.Str(v)]
		}
	})
	return found
}

// swapper replaces the old values of changed grains by the new ones in their places.
func swapper(before, after *value.Map, changed []string) *strings.Replacer {
	var pairs []string
	for _, name := range changed {
		var old, now []string
		eachScalar(before.At(name), func(v value.Value) { old = append(old, value.Str(v)) })
		eachScalar(after.At(name), func(v value.Value) { now = append(now, value.Str(v)) })
		for i := range min(len(old), len(now)) {
			if old[i] != now[i] && old[i] != "" && len(now[i]) <= maxSwapped {
				pairs = append(pairs, old[i], now[i])
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// maxSwapped keeps a long grain from multiplying the size of the pillar.
const maxSwapped = 255

// eachScalar visits every key, as text, and every scalar. Each list and map counts as a None.
func eachScalar(v value.Value, visit func(value.Value)) {
	switch v := v.(type) {
	case *value.Map:
		visit(nil)
		for key, inner := range v.All() {
			visit(value.String(value.Str(key)))
			eachScalar(inner, visit)
		}
	case *value.List, value.Tuple:
		visit(nil)
		for _, item := range value.Listed(v) {
			eachScalar(item, visit)
		}
	default:
		visit(v)
	}
}
