package highstate_test

import (
	"strings"
	"testing"

	"brine/internal/output"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func TestFilesCombine(t *testing.T) {
	shared := tree{
		"web/init.sls": "include: [.conf]\nweb: test.nop", "web/conf.sls": "include: [..base, web]\nconf: test.nop",
		"base.sls": "base: {test.nop: [name: ground, require: [test: late]]}\nlate: test.nop",
	}
	for name, c := range map[string]struct{ site, want string }{
		"include":            {"own: test.nop\ninclude: [web]", "late base conf web own"},
		"glob":               {"include: ['web.*']", "late base web conf"},
		"environment":        {"include: [base: base]", "late base"},
		"require an SLS":     {"include: [base]\nown: {test.nop: [order: 1, require: [sls: ba*]]}", "late base own"},
		"require_in an SLS":  {"include: [base]\nown: {test.nop: [require_in: [sls: base]]}", "own late base"},
		"exclude":            {"include: [web]\nexclude: [sls: base, id: web]", "conf"},
		"extend a requisite": {"include: [base]\nextend: {base: {test: [require: [own]]}}\nown: test.nop", "late own base"},
		"extend by name":     {"include: [base]\nextend: {ground: {test.succeed_with_changes: []}}", "late base+"},
		"use":                {"a: {test.nop: [changes: False, use_in: [test: b]]}\nb: test.configurable_test_state\nc: {test.configurable_test_state: [changes: True, use: [a]]}", "a b c+"},
		"names":              {"a: {test.configurable_test_state: [names: [z, y: [changes: False], z]]}", "a+ a"},
		"empty":              {"", ""},
	} {
		t.Run(name, func(t *testing.T) {
			shared["site.sls"] = c.site
			equal(t, summary(call(t, newHost(t, moduletest.Setup{Tree: shared}), "state.apply", "mods", "site")), c.want)
		})
	}
}

func TestFaultsStopTheRun(t *testing.T) {
	for site, want := range map[string]string{
		"[a]":                                            "site.sls: SLS site does not render to a dictionary",
		"a: [":                                           "Rendering SLS 'base:site' failed: site.sls:",
		"include:\n- other\n- othre":                     "site.sls:3: Specified SLS othre in saltenv base is not available on the salt master or through a configured fileserver; did you mean other?",
		"include: [dev: other]":                          "there is no such saltenv",
		"include: [..other]":                             "site.sls:1: Attempted relative include",
		"include: other":                                 "site.sls:1: Include Declaration",
		"include: [other]\ntwin: test.nop":               "other.sls:1: Detected conflicting IDs",
		"80: test.nop":                                   "site.sls:1: ID '80' in SLS 'site' is not formed as a string",
		"a: nop":                                         "site.sls:1: ID a in SLS site is not a dictionary",
		"a:\n  test.nop:":                                "site.sls:2: ID 'a' in SLS 'site' contains a short declaration",
		"a:\n  test.nop: {name: b}":                      "site.sls:2: State 'a' in SLS 'site' is not formed as a list",
		"a:\n  test.nop: []\n  test.b: []":               "site.sls:3: ID 'a' in SLS 'site' contains multiple state declarations",
		"a:\n  test.nop:\n  - name b":                    `site.sls:3: The function "name b"`,
		"a:\n  test.nop: [makedirs]":                     "Too many functions",
		"a:\n  test.nop:\n  - require: b":                "site.sls:3: The require statement",
		"a: {test.nop: [names: b]}":                      "The 'names' argument",
		"a: {test.nop: [watch: [test.nop: b]]}":          "did you mean 'test'?",
		"a: {test.nop: [watch: [test: [b]]]}":            "Illegal requisite",
		"abc: test.nop\nextend:\n  abd: {test: []}":      "site.sls:3: Cannot extend ID 'abd' in 'base:site'",
		"a:\n  test.nop:\n  - require_in:\n    - pkg: a": "site.sls:4: Cannot extend ID 'a'",
		"a: {test.nop: [require: [test: b]]}\nb: {test.nop: [watch: [test: a]]}\n": "site.sls:2: A recursive requisite was found",
	} {
		h := newHost(t, moduletest.Setup{Tree: tree{"site.sls": site, "other.sls": "twin: test.nop"}})
		faults, isList := call(t, h, "state.apply", "mods", "site").(*value.List)
		if !isList {
			t.Fatalf("%q was applied", site)
		}
		contains(t, value.Str(faults.Items[0]), want)
	}
}

func TestShow(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: tree{
		"top.sls": "base: {'*': [site]}", "lib.sls": "a: test.nop", "spare.sls": "",
		"site.sls": "include: [lib]\nb: {test.nop: [names: [x], watch_in: [a]]}",
	}})
	const (
		a = `{'state': 'test', 'name': 'a', '__sls__': 'lib', '__env__': 'base', '__id__': 'a', 'order': 10000, `
		b = `{'state': 'test', 'name': 'x', '__sls__': 'site', '__env__': 'base', '__id__': 'b', 'watch_in': ['a'], 'order': 10001.0001, 'fun': 'nop'}`
	)
	for _, c := range []struct {
		function string
		keywords []any
		want     string
	}{
		{"state.show_low_sls", []any{"mods", "site"}, "[" + a + "'fun': 'nop'}, " + b + "]"},
		{"state.show_lowstate", nil, "[" + a + "'watch': [{'test': 'b'}], 'fun': 'nop'}, " + b + "]"},
		{"state.show_sls", []any{"mods", "lib"}, "{'a': {'test': ['nop', {'order': 10000}], '__sls__': 'lib', '__env__': 'base'}}"},
		{"state.show_sls", []any{"mods", "ghost"}, `["No matching sls found for 'ghost' in env 'base'"]`},
		{"state.show_states", nil, "['lib', 'site']"},
		{"state.show_top", nil, "{'base': ['site']}"},
		{"state.show_state_usage", nil, "{'base': {'used': ['site'], 'unused': ['lib', 'spare', 'top'], 'count_all': 4, 'count_used': 1, 'count_unused': 3}}"},
		{"state.sls_exists", []any{"mods", "site,ghost"}, "False"},
		{"state.id_exists", []any{"ids", "a,b", "mods", "site"}, "True"},
		{"state.id_exists", []any{"ids", "a,b", "mods", "lib"}, "False"},
		{"state.running", nil, "[]"},
	} {
		equal(t, value.Repr(call(t, h, c.function, c.keywords...)), c.want)
	}
}

func TestShowSLSPrintsInWrittenOrder(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: tree{"site.sls": "z: test.nop\na: test.nop"}})
	printer, err := output.New("yaml", output.Options{Indent: new(-1)})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := printer.Print(&out, call(t, h, "state.show_sls", "mods", "site")); err != nil {
		t.Fatal(err)
	}
	contains(t, out.String(), "{z: {test: [nop, {order: 10000}], __sls__: site, __env__: base}, a:")
}
