package value

import (
	"strconv"
	"strings"
)

// Traverse follows a path such as "racks:0:row" through maps and lists, as
// pillar.get and grains.get do, and says whether it led anywhere.
func Traverse(root Value, path, delimiter string) (Value, bool) {
	if delimiter == "" {
		return Step(root, path)
	}
	for name := range strings.SplitSeq(path, delimiter) {
		var found bool
		if root, found = Step(root, name); !found {
			return nil, false
		}
	}
	return root, true
}

// Step takes one step of a path. In a list, name is the key of a map among
// its items, or else an index.
func Step(from Value, name string) (Value, bool) {
	if m, ok := from.(*Map); ok {
		if v, found := m.Get(name); found {
			return v, true
		}
		if key, ok := typedKey(name); ok {
			return m.GetKey(key)
		}
		return nil, false
	}
	items, _ := Items(from)
	for _, item := range items {
		if m, ok := item.(*Map); ok {
			if v, found := Step(m, name); found {
				return v, true
			}
		}
	}
	i, err := strconv.Atoi(name)
	if err != nil || i >= len(items) || i < -len(items) {
		return nil, false
	}
	return items[(i+len(items))%len(items)], true
}

// typedKey is the key that YAML makes of name, if that is not text.
func typedKey(name string) (Value, bool) {
	switch strings.ToLower(name) {
	case "true", "yes", "on":
		return Bool(true), true
	case "false", "no", "off":
		return Bool(false), true
	case "null", "none", "~":
		return nil, true
	}
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		return Int(n), true
	}
	f, err := strconv.ParseFloat(name, 64)
	return Float(f), err == nil && strings.Contains(name, ".")
}
