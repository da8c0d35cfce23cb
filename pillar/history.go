package pillar

import (
	"slices"
	"strconv"
	"strings"

	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/top"
	"brine/internal/value"
)

// History gathers what the files of a pillar say about one key.
type History struct {
	Key     string // with colons between its parts
	source  string
	origins []Origin
}

// Origin is a value that one file gives to a key.
type Origin struct {
	Effect string      `value:"effect"`           // set, merged or overridden
	Source string      `value:"source,omitempty"` // the entry of ext_pillar, if the value is from one
	Env    string      `value:"env"`
	File   string      `value:"file"`
	Line   int         `value:"line"`
	Value  value.Value `value:"value"`
}

// Entering is a Request's Entering.
func (h *History) Entering(source string) { h.source = source }

// Trace is a Request's Trace.
func (h *History) Trace(file top.SLS, data *value.Map) {
	v, pos := value.Value(data), source.Pos{File: file.Path, Line: 1}
	for name := range strings.SplitSeq(h.Key, ":") {
		if place := placeOf(v, name); place.Line > 0 {
			pos = place
		}
		var found bool
		if v, found = value.Step(v, name); !found {
			return
		}
	}
	// Of a file that is included twice, the later time counts.
	h.origins = slices.DeleteFunc(h.origins, func(o Origin) bool {
		return o.Source == h.source && o.Env == file.Env && o.File == pos.File && o.Line == pos.Line && value.Equal(o.Value, v)
	})
	h.origins = append(h.origins, Origin{Source: h.source, Env: file.Env, File: pos.File, Line: pos.Line, Value: value.Copy(v)})
}

func placeOf(holder value.Value, name string) source.Pos {
	if list, isList := holder.(*value.List); isList {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(list.Items) {
			return list.Pos(i)
		}
	}
	m, _ := holder.(*value.Map)
	if at := slices.Index(m.Names(), name); at >= 0 {
		return m.Pos(m.Keys()[at])
	}
	return source.Pos{}
}

// Origins returns the values, last first, with what became of each in the compiled pillar.
func (h *History) Origins(compiled *value.Map) []Origin {
	final, found := value.Traverse(compiled, h.Key, ":")
	origins := slices.Clone(h.origins)
	slices.Reverse(origins)
	whole := false
	for i, origin := range origins {
		switch {
		case !found || whole || !survives(origin.Value, final):
			origins[i].Effect = "overridden"
		case i == 0 && value.Equal(origin.Value, final):
			origins[i].Effect, whole = "set", true
		default:
			origins[i].Effect = "merged"
		}
	}
	return origins
}

// survives says whether some part of a file's value is in the final one.
func survives(given, final value.Value) bool {
	if value.Equal(given, final) {
		return true
	}
	if items, isList := value.Items(final); isList {
		return value.Contains(items, given) || !slices.ContainsFunc(value.Listed(given), func(item value.Value) bool { return !value.Contains(items, item) })
	}
	own, _ := given.(*value.Map)
	merged, _ := final.(*value.Map)
	for key, v := range own.All() {
		if kept, found := merged.GetKey(key); found && survives(v, kept) {
			return true
		}
	}
	return false
}

// Hint guesses at the part of the key that a pillar lacks.
func (h *History) Hint(compiled *value.Map) string {
	colons := strings.ReplaceAll(h.Key, ".", ":")
	if _, found := value.Traverse(compiled, colons, ":"); found {
		return "; write colons between its parts: " + colons
	}
	v := value.Value(compiled)
	for name := range strings.SplitSeq(h.Key, ":") {
		holder, _ := v.(*value.Map)
		var found bool
		if v, found = value.Step(v, name); !found {
			return spell.Hint(name, holder.Names())
		}
	}
	return ""
}
