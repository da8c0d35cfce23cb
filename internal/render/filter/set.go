package filter

import (
	"hash/maphash"
	"slices"

	"brine/internal/jinja"
	"brine/internal/value"
)

// These keep the order of their items, even where Salt returns one of Python's unordered sets.
func setFilters() []jinja.Filter {
	return []jinja.Filter{
		orBuiltin(plain("unique", func(c *jinja.Call, a subject[value.Value]) (*value.List, error) {
			items, err := c.Items(a.Value)
			return distinct(items), err
		})),
		ofTwo("union", func(a, b []value.Value) value.Value { return distinct(slices.Concat(a, b)) }),
		ofTwo("intersect", func(a, b []value.Value) value.Value { return distinct(without(a, without(a, b))) }),
		ofTwo("difference", func(a, b []value.Value) value.Value { return distinct(without(a, b)) }),
		ofTwo("symmetric_difference", func(a, b []value.Value) value.Value {
			return distinct(slices.Concat(without(a, b), without(b, a)))
		}),
		ofTwo("compare_lists", compareLists),
	}
}

type twoListsArgs struct {
	First  value.Value `arg:"lst1,required"`
	Second value.Value `arg:"lst2,required" alias:"new"`
}

func ofTwo(name string, combine func(a, b []value.Value) value.Value) jinja.Filter {
	return plain(name, func(c *jinja.Call, a twoListsArgs) (value.Value, error) {
		first, err := c.Items(a.First)
		if err != nil {
			return nil, err
		}
		second, err := c.Items(a.Second)
		return combine(first, second), err
	})
}

func compareLists(before, after []value.Value) value.Value {
	changes := value.NewMap(2)
	if added := without(after, before); added != nil {
		changes.Set("new", value.NewList(added...))
	}
	if removed := without(before, after); removed != nil {
		changes.Set("old", value.NewList(removed...))
	}
	return changes
}

func distinct(items []value.Value) *value.List {
	seen, kept := newSet(), value.NewList()
	for _, item := range items {
		if seen.add(item) {
			kept.Append(item)
		}
	}
	return kept
}

func without(items, unwanted []value.Value) (kept []value.Value) {
	others := newSet()
	for _, item := range unwanted {
		others.add(item)
	}
	for _, item := range items {
		if !others.has(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// A set holds plain values of any kind, lists and maps too.
type set struct {
	seed    maphash.Seed
	buckets map[uint64][]value.Value
}

func newSet() set { return set{maphash.MakeSeed(), map[uint64][]value.Value{}} }

func (s set) has(v value.Value) bool { return value.Contains(s.buckets[s.hash(v)], v) }

// add says whether v is new.
func (s set) add(v value.Value) bool {
	hash := s.hash(v)
	if value.Contains(s.buckets[hash], v) {
		return false
	}
	s.buckets[hash] = append(s.buckets[hash], v)
	return true
}

// hash is the same for equal values: for 1, 1.0 and True, and for maps in any order.
func (s set) hash(v value.Value) (hash uint64) {
	switch v := v.(type) {
	case value.String:
		return maphash.String(s.seed, string(v))
	case value.Bytes:
		return maphash.String(s.seed, string(v))
	case value.Float:
		return maphash.Comparable(s.seed, float64(v))
	case value.Int:
		return s.hash(value.Float(v))
	case value.BigInt:
		nearest, _ := v.Float64()
		return s.hash(value.Float(nearest))
	case value.Bool:
		if v {
			return s.hash(value.Int(1))
		}
		return s.hash(value.Int(0))
	case *value.Map:
		for key, item := range v.All() {
			hash += maphash.Comparable(s.seed, [2]uint64{s.hash(key), s.hash(item)})
		}
	}
	items, _ := value.Items(v)
	for _, item := range items {
		hash = maphash.Comparable(s.seed, [2]uint64{hash, s.hash(item)})
	}
	return hash
}
