// Package builtin holds Jinja's own filters, tests and global functions. It may
// import python, value, function and json.
package builtin

import (
	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/value"
)

// Env is what a filter sees of the render.
type Env struct {
	*python.Runtime
	Host
}

// Host is the evaluator. Its filters and tests include the embedder's.
type Host interface {
	Autoescape() bool
	Newline() string
	Has(name string, test bool) bool
	Apply(name string, test bool, v value.Value, args function.Args) value.Value
	CanCall(v value.Value) bool
}

// Filter is a filter or a test.
type Filter struct {
	name, params string // as for python.Bind
	run          filterFunc
}

type filterFunc = func(e Env, v value.Value, a python.Args) value.Value

// Apply runs the filter on v.
func (f *Filter) Apply(e Env, v value.Value, args function.Args) value.Value {
	return f.run(e, v, python.Bind(f.name, f.params, args))
}

func table(test bool) []Filter {
	if test {
		return tests
	}
	return filters
}

// Find returns a filter or test, or nil.
func Find(name string, test bool) *Filter {
	all := table(test)
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	return nil
}

// Names lists the filters or the tests.
func Names(test bool) []string {
	var names []string
	for _, f := range table(test) {
		names = append(names, f.name)
	}
	return names
}

var filters = []Filter{
	{"abs", "", abs},
	{"attr", "name", attr},
	{"batch", "linecount fill_with?", batch},
	{"capitalize", "", strMethod("capitalize")},
	{"center", "width?", center},
	{"count", "", length},
	{"d", "default_value? boolean?", orDefault},
	{"default", "default_value? boolean?", orDefault},
	{"dictsort", "case_sensitive? by? reverse?", dictSort},
	{"e", "", escape},
	{"escape", "", escape},
	{"filesizeformat", "binary?", fileSize},
	{"first", "", first},
	{"float", "default?", toFloat},
	{"forceescape", "", forceEscape},
	{"format", python.AnyArgs, format},
	{"groupby", "attribute default? case_sensitive?", groupBy},
	{"indent", "width? first? blank?", indent},
	{"int", "default? base?", toInt},
	{"items", "", items},
	{"join", "d? attribute?", join},
	{"last", "", last},
	{"length", "", length},
	{"list", "", toList},
	{"lower", "", strMethod("lower")},
	{"map", python.AnyArgs, mapEach},
	{"max", "case_sensitive? attribute?", extreme(">")},
	{"min", "case_sensitive? attribute?", extreme("<")},
	{"pprint", "", prettyPrint},
	{"random", "", random},
	{"reject", python.AnyArgs, choosing(false, false)},
	{"rejectattr", python.AnyArgs, choosing(false, true)},
	{"replace", "old new count?", replace},
	{"reverse", "", reverse},
	{"round", "precision? method?", round},
	{"safe", "", safe},
	{"select", python.AnyArgs, choosing(true, false)},
	{"selectattr", python.AnyArgs, choosing(true, true)},
	{"slice", "slices fill_with?", slice},
	{"sort", "reverse? case_sensitive? attribute?", sortItems},
	{"string", "", toString},
	{"striptags", "", stripTags},
	{"sum", "attribute? start?", sum},
	{"title", "", title},
	{"tojson", "indent?", toJSON},
	{"trim", "chars?", trim},
	{"truncate", "length? killwords? end? leeway?", truncate},
	{"unique", "case_sensitive? attribute?", unique},
	{"upper", "", strMethod("upper")},
	{"urlencode", "", urlEncode},
	{"urlize", "trim_url_limit? nofollow? target? rel? extra_schemes?", urlize},
	{"wordcount", "", wordCount},
	{"wordwrap", "width? break_long_words? wrapstring? break_on_hyphens?", wordWrap},
	{"xmlattr", "autospace?", xmlAttr},
}
