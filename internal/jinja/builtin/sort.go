package builtin

import (
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

// sortKey is getter that puts text in lower case, unless case counts.
func sortKey(e Env, attribute, fallback, caseSensitive value.Value) converter {
	get := getter(e, attribute, fallback)
	if e.Truth(caseSensitive) {
		return get
	}
	return func(v value.Value) value.Value {
		key := get(v)
		if _, isText := python.AsText(key); isText {
			return value.String(python.Lower(read(e, key)))
		}
		return key
	}
}

func sortItems(e Env, v value.Value, a python.Args) value.Value {
	getters := []converter{sortKey(e, a.At(2), nil, a.At(1))}
	if attributes, ok := python.AsText(a.At(2)); ok {
		getters = nil
		for attribute := range strings.SplitSeq(attributes, ",") {
			getters = append(getters, sortKey(e, value.String(attribute), nil, a.At(1)))
		}
	}
	// The key is always a tuple, so that equal items need no order.
	key := func(item value.Value) value.Value {
		keys := make(value.Tuple, len(getters))
		for i, get := range getters {
			keys[i] = get(item)
		}
		return keys
	}
	return value.NewList(e.Sorted(e.Items(v), key, e.Truth(a.At(0)))...)
}

func dictSort(e Env, v value.Value, a python.Args) value.Value {
	var by value.Int
	switch a.TextOr(1, "key") {
	case "key":
	case "value":
		by = 1
	default:
		python.Fail("dictsort sorts by 'key' or by 'value'")
	}
	return value.NewList(e.Sorted(pairs(e, v, "dictsort"), sortKey(e, by, nil, a.At(0)), e.Truth(a.At(2)))...)
}

func groupBy(e Env, v value.Value, a python.Args) value.Value {
	key, label := sortKey(e, a.At(0), a.At(1), a.At(2)), getter(e, a.At(0), a.At(1))
	groups, fields := value.NewList(), []string{"grouper", "list"}
	var members *value.List
	for _, item := range e.Sorted(e.Items(v), key, false) {
		if members == nil || !e.Equal(key(members.Items[0]), key(item)) {
			members = value.NewList()
			groups.Append(e.NamedTuple(fields, label(item), members))
		}
		members.Append(item)
	}
	return groups
}

func unique(e Env, v value.Value, a python.Args) value.Value {
	key, seen := sortKey(e, a.At(1), nil, a.At(0)), value.NewMap(0)
	return later(e, func() python.Iterator {
		return Kept(e.Iterate(v), func(item value.Value) bool {
			before := seen.Len()
			seen.SetKey(e.Key(key(item)), nil)
			return seen.Len() > before
		})
	})
}

// extreme makes min and max: the first item that no other beats by op.
func extreme(op string) filterFunc {
	return func(e Env, v value.Value, a python.Args) value.Value {
		key, all := sortKey(e, a.At(1), nil, a.At(0)), e.Items(v)
		if len(all) == 0 {
			return noItem(e, "least or greatest")
		}
		best := all[0]
		for _, item := range all[1:] {
			if e.Compare(op, key(item), key(best)) {
				best = item
			}
		}
		return best
	}
}
