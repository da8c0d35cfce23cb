package top_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/render"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules/moduletest"
)

type files = map[string]string

// renderer serves the folders base, dev and qa of a tree as environments.
func renderer(t *testing.T, tree files, settings ...any) *render.Renderer {
	dir, roots := t.TempDir(), value.NewMap(0)
	moduletest.WriteFiles(t, dir, tree)
	for _, env := range []string{"base", "dev", "qa"} {
		roots.Set(env, value.Of([]string{filepath.Join(dir, env)}))
	}
	all := value.MapOf("file_roots", roots, "nodegroups", value.MapOf("ours", "so*"))
	all.Update(value.MapOf(settings...))
	return moduletest.NewHost(t, moduletest.Setup{Settings: all, Grains: value.MapOf("os", "Red Hat"), Pillar: value.MapOf("role", "db")}).Renderer()
}

func describe(selection top.Selection, err error) string {
	if err != nil {
		return err.Error()
	}
	return value.Repr(selection.Value())
}

func TestStates(t *testing.T) {
	got := describe(top.States(renderer(t, files{
		"base/top.sls": `
include: [more.*, missing]
base:
  'solo and I@role:db': [a, dev: borrowed, nowhere: ignored]
  'os:Red Hat': [match: grain, b]
  ours: [match: nodegroup, c, subfilter: {solo: [d], other: [e]}]
  other: [f]
`,
		"base/more/tops.sls": "base: {'s*': [g]}",
	})))
	if want := "{'base': ['a', 'b', 'c', 'd', 'g'], 'dev': ['borrowed']}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMergingStrategies(t *testing.T) {
	tree := files{
		"base/top.sls": "{base: {'*': [b]}, dev: {'*': [b-dev]}, qa: {'*': [b-qa]}}",
		"dev/top.sls":  "{base: {'*': [d-base]}, dev: {'*': [d]}}",
	}
	const strategy = "top_file_merging_strategy"
	for want, settings := range map[string][]any{
		"{'base': ['b'], 'dev': ['b-dev'], 'qa': ['b-qa']}":                nil,
		"{'base': ['b'], 'dev': ['d'], 'qa': ['b-qa']}":                    {strategy, "same"},
		"{'base': ['b'], 'dev': ['d']}":                                    {strategy, "same", "default_top", "dev"},
		"{'base': ['b', 'd-base'], 'dev': ['b-dev', 'd'], 'qa': ['b-qa']}": {strategy, "merge_all"},
		"{'base': ['d-base', 'b'], 'dev': ['d', 'b-dev'], 'qa': ['b-qa']}": {strategy, "merge_all", "env_order", []string{"dev", "base"}},
		"{'base': ['d-base'], 'dev': ['d']}":                               {strategy, "merge_all", "state_top_saltenv", "dev"},
		"{'dev': ['d']}":                                                   {"saltenv", "dev"},
		"{}":                                                               {"state_top", "salt://other.sls"},
	} {
		if got := describe(top.States(renderer(t, tree, settings...))); got != want {
			t.Errorf("%v: got %s, want %s", settings, got, want)
		}
	}
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for content, want := range map[string]string{
		"- a":                                "top.sls:1: a top file must map environments",
		"'*': [common]":                      "top.sls:1: '*' stands where an environment belongs",
		"\nbase:":                            "top.sls:2: 'base' must map targets",
		"base:\n  '*':":                      "top.sls:2: Malformed topfile",
		"base:\n  '*':\n    - a\n    - 5":    "top.sls:4: expected an SLS name",
		"base:\n  a and: [x]":                "top.sls:2: bad target",
		"base:\n  a:\n    - match:grain":     "top.sls:3: 'match:grain' is no SLS name",
		"base:\n  a: [match: grian]":         "top.sls:2: there is no kind of target 'grian'",
		"base:\n  a:\n    - order: soonest ": "top.sls:3: order: expected integer",
	} {
		if got := describe(top.States(renderer(t, files{"base/top.sls": content}))); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestFindExpandResolve(t *testing.T) {
	view := renderer(t, files{"base/a.sls": "", "base/a/init.sls": "", "base/b/c/init.sls": "", "base/b/d.sls": "", "base/b/e.txt": ""}).Files
	if got := fmt.Sprint(top.Expand(view, "base", "b.*")); got != "[b.c b.d] <nil>" {
		t.Error(got)
	}
	if _, err := top.Find(view, "base", "b"); fmt.Sprint(err) != "No matching sls found for 'b' in env 'base'" {
		t.Error(err)
	}
	for _, c := range [][3]string{
		{"a", ".x", "x"}, {"b.c", ".x", "b.c.x"}, {"b/c", "..x", "b.x"}, {"b.d", ".x.y", "b.x.y"}, {"b.d", "x", "x"}, {"b.d", "...x", ""},
	} {
		sls, err := top.Find(view, "base", c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got, err := sls.Resolve(c[1]); got != c[2] || (err != nil) != (got == "") {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}
