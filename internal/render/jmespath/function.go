package jmespath

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"brine/internal/json"
	"brine/internal/value"
)

func toFloat(n value.Value) float64 {
	f, _ := strconv.ParseFloat(value.Str(n), 64)
	return f
}

// whole gives f as an integer, if it fits one.
func whole(f float64) value.Value {
	if math.Abs(f) < math.MaxInt64 {
		return value.Int(f)
	}
	return value.Float(f)
}

func onNumber(convert func(float64) float64, givesWhole bool) func(*run, []value.Value) value.Value {
	return func(_ *run, a []value.Value) value.Value {
		result := convert(toFloat(a[0]))
		if _, isFloat := a[0].(value.Float); isFloat && !givesWhole {
			return value.Float(result)
		}
		return whole(result)
	}
}

func onTexts(test func(a, b string) bool) func(*run, []value.Value) value.Value {
	return func(_ *run, a []value.Value) value.Value { return value.Bool(test(value.Str(a[0]), value.Str(a[1]))) }
}

// uniform returns items if they all have the same one of some types.
func (r *run) uniform(items []value.Value, types ...string) []value.Value {
	for _, item := range items {
		if kind := typeOf(item); kind != typeOf(items[0]) || !slices.Contains(types, kind) {
			r.fail("a function got an array with a %s, where each item must be a %s", kind, strings.Join(types, " or each a "))
			return nil
		}
	}
	return items
}

func sum(r *run, a []value.Value) value.Value {
	items, _ := r.items(a[0])
	var wholes value.Int
	var total value.Float
	allWhole := true
	for _, item := range r.uniform(items, "number") {
		n, isWhole := item.(value.Int)
		wholes, total, allWhole = wholes+n, total+value.Float(toFloat(item)), allWhole && isWhole
	}
	if allWhole && math.Abs(float64(total)) < math.MaxInt64 {
		return wholes
	}
	return total
}

func average(r *run, a []value.Value) value.Value {
	if items, _ := value.Items(a[0]); len(items) > 0 {
		return value.Float(toFloat(sum(r, a)) / float64(len(items)))
	}
	return nil
}

func contains(r *run, a []value.Value) value.Value {
	if items, ok := r.items(a[0]); ok {
		return value.Bool(value.Contains(items, a[1]))
	}
	part, ok := a[1].(value.String)
	return value.Bool(ok && strings.Contains(value.Str(a[0]), string(part)))
}

func join(r *run, a []value.Value) value.Value {
	items, _ := r.items(a[1])
	texts, separator := value.Strs(r.uniform(items, "string")), value.Str(a[0])
	size := 0
	for _, text := range texts {
		size += len(text) + len(separator)
	}
	value.CheckText(size)
	return value.String(strings.Join(texts, separator))
}

func length(_ *run, a []value.Value) value.Value {
	switch v := a[0].(type) {
	case value.String:
		return value.Int(utf8.RuneCountInString(string(v)))
	case *value.Map:
		return value.Int(v.Len())
	}
	return value.Int(len(value.Listed(a[0])))
}

func mapped(r *run, array, by value.Value) (results []value.Value) {
	items, _ := r.items(array)
	for _, item := range items {
		results = append(results, by.(*lambda).evaluate(r, item))
	}
	return results
}

func merge(_ *run, a []value.Value) value.Value {
	merged := value.NewMap(0)
	for _, m := range a {
		merged.Update(m.(*value.Map))
	}
	return merged
}

func firstNotNull(_ *run, a []value.Value) value.Value {
	for _, v := range a {
		if v != nil {
			return v
		}
	}
	return nil
}

func reverse(r *run, a []value.Value) value.Value {
	if items, ok := r.items(a[0]); ok {
		items = slices.Clone(items)
		slices.Reverse(items)
		return value.NewList(items...)
	}
	letters := []rune(value.Str(a[0]))
	slices.Reverse(letters)
	return value.String(letters)
}

type keyed struct{ key, item value.Value }

func byKey(a, b keyed) int { return value.Order(a.key, b.key) }

// withKeys pairs the items of the first argument with themselves, or with what the second makes of them.
func withKeys(r *run, a []value.Value) (pairs []keyed) {
	items, _ := r.items(a[0])
	keys := items
	if len(a) == 2 {
		keys = mapped(r, a[0], a[1])
	}
	for i, key := range r.uniform(keys, "number", "string") {
		pairs = append(pairs, keyed{key, items[i]})
	}
	return pairs
}

func sorted(r *run, a []value.Value) value.Value {
	list := value.NewList()
	for _, pair := range slices.SortedStableFunc(slices.Values(withKeys(r, a)), byKey) {
		list.Append(pair.item)
	}
	return list
}

func extreme(pick func([]keyed, func(a, b keyed) int) keyed) func(*run, []value.Value) value.Value {
	return func(r *run, a []value.Value) value.Value {
		if pairs := withKeys(r, a); pairs != nil {
			return pick(pairs, byKey).item
		}
		return nil
	}
}

func toArray(_ *run, a []value.Value) value.Value {
	if typeOf(a[0]) == "array" {
		return a[0]
	}
	return value.NewList(a[0])
}

func toString(r *run, a []value.Value) value.Value {
	if typeOf(a[0]) == "string" {
		return a[0]
	}
	text, err := json.Dump(a[0], json.Style{Comma: ",", Colon: ":", ASCII: true})
	if err != nil {
		return r.fail("to_string: %w", err)
	}
	return value.String(text)
}

func toNumber(_ *run, a []value.Value) value.Value {
	if typeOf(a[0]) == "number" {
		return a[0]
	}
	text, _ := a[0].(value.String)
	if n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return value.Int(n)
	}
	if f, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
		return value.Float(f)
	}
	return nil
}
