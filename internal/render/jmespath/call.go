package jmespath

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"brine/internal/value"
)

type builtin struct {
	// takes has a word for each parameter, which lists its types. "..." repeats the one before it.
	takes string
	run   func(r *run, args []value.Value) value.Value
}

var builtins = sync.OnceValue(func() map[string]builtin {
	return map[string]builtin{
		"abs":         {"number", onNumber(math.Abs, false)},
		"ceil":        {"number", onNumber(math.Ceil, true)},
		"floor":       {"number", onNumber(math.Floor, true)},
		"sum":         {"array", sum},
		"avg":         {"array", average},
		"contains":    {"array,string any", contains},
		"starts_with": {"string string", onTexts(strings.HasPrefix)},
		"ends_with":   {"string string", onTexts(strings.HasSuffix)},
		"join":        {"string array", join},
		"keys":        {"object", func(_ *run, a []value.Value) value.Value { return value.NewList(a[0].(*value.Map).Keys()...) }},
		"values":      {"object", func(r *run, a []value.Value) value.Value { return mapValues(r, a[0]) }},
		"length":      {"string,array,object", length},
		"map":         {"expression array", func(r *run, a []value.Value) value.Value { return value.NewList(mapped(r, a[1], a[0])...) }},
		"merge":       {"object ...", merge},
		"not_null":    {"any ...", firstNotNull},
		"reverse":     {"array,string", reverse},
		"sort":        {"array", sorted},
		"sort_by":     {"array expression", sorted},
		"min":         {"array", extreme(slices.MinFunc)},
		"min_by":      {"array expression", extreme(slices.MinFunc)},
		"max":         {"array", extreme(slices.MaxFunc)},
		"max_by":      {"array expression", extreme(slices.MaxFunc)},
		"to_array":    {"any", toArray},
		"to_string":   {"any", toString},
		"to_number":   {"any", toNumber},
		"type":        {"any", func(_ *run, a []value.Value) value.Value { return value.String(typeOf(a[0])) }},
	}
})

func call(name string, args []expr) (expr, error) {
	f, found := builtins()[name]
	if !found {
		return nil, fmt.Errorf("JMESPath has no function %s", name)
	}
	takes, repeats := strings.CutSuffix(f.takes, " ...")
	params := strings.Fields(takes)
	if len(args) < len(params) || len(args) > len(params) && !repeats {
		return nil, fmt.Errorf("%s takes (%s), and got %d arguments", name, f.takes, len(args))
	}
	return func(r *run, v value.Value) value.Value {
		given := evaluateAll(r, args, v)
		for i, arg := range given {
			if types := params[min(i, len(params)-1)]; types != "any" && !strings.Contains(types, typeOf(arg)) {
				return r.fail("argument %d of %s must be %s, not %s", i+1, name, types, typeOf(arg))
			}
		}
		return f.run(r, given)
	}, nil
}
