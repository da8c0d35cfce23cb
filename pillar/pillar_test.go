package pillar_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brine/internal/render"
	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/pillar"
)

type files = map[string]string

// compile reads the folders base and dev as environments, and any other through __env__.
func compile(t *testing.T, tree files, request pillar.Request, settings ...any) (*value.Map, error) {
	dir, roots := t.TempDir(), value.NewMap(0)
	moduletest.WriteFiles(t, dir, tree)
	for _, env := range []string{"base", "dev", "__env__"} {
		roots.Set(env, value.Of([]string{filepath.Join(dir, env)}))
	}
	request.NewRenderer = func(visible *value.Map) *render.Renderer {
		return moduletest.NewHost(t, moduletest.Setup{Settings: value.MapOf(append(settings, "file_roots", roots)...), Pillar: visible}).Renderer()
	}
	return pillar.Compile(request)
}

func check(t *testing.T, want string, tree files, request pillar.Request, settings ...any) {
	t.Helper()
	got, err := compile(t, tree, request, settings...)
	if fault, ok := errors.AsType[*pillar.Error](err); ok {
		t.Fatal(fault.Detail())
	}
	if value.Repr(got) != want {
		t.Errorf("%v %v:\n got %s\nwant %s", request.Env, settings, value.Repr(got), want)
	}
}

func TestMerging(t *testing.T) {
	tree := files{
		"base/top.sls":   "base: {solo: [order: 2, late, gone, ignore_missing: true], '*': [ea*, empty], other: [secret]}",
		"base/early.sls": "m: {a: 1, l: [1]}", "base/late.sls": "m: {l: [2]}", "base/empty.sls": "# nothing",
	}
	check(t, "{'m': {'a': 1, 'l': [2]}}", tree, pillar.Request{})
	check(t, "{'m': {'a': 1, 'l': [1, 2]}}", tree, pillar.Request{}, "pillar_merge_lists", true)
	check(t, "{'m': {'l': [2]}}", tree, pillar.Request{}, "pillar_source_merging_strategy", "overwrite")
}

func TestFilesSeeABaseAndWinOverIt(t *testing.T) {
	base := value.MapOf("m", value.MapOf("a", 1, "b", 1))
	check(t, "{'m': {'a': 1, 'b': 2}}", files{"base/top.sls": "base: {'*': [data]}", "base/data.sls": "m: {b: {{ pillar.m.a + 1 }}}"}, pillar.Request{Base: base})
	if got := value.Repr(base); got != "{'m': {'a': 1, 'b': 1}}" {
		t.Errorf("the base has become %s", got)
	}
}

func TestEnvironments(t *testing.T) {
	tree := files{}
	for _, env := range []string{"base", "dev", "branch"} {
		tree[env+"/top.sls"], tree[env+"/data.sls"] = env+": {'*': [data]}", env+": 1"
	}
	check(t, "{'base': 1, 'dev': 1}", tree, pillar.Request{})
	check(t, "{'dev': 1}", tree, pillar.Request{}, "pillarenv", "dev")
	check(t, "{'base': 1}", tree, pillar.Request{Env: "base"}, "pillarenv", "dev")
	check(t, "{'dev': 1}", tree, pillar.Request{Saltenv: "dev"}, "pillarenv_from_saltenv", true)
	check(t, "{'base': 1}", tree, pillar.Request{}, "pillar_source_merging_strategy", "none")
	check(t, "{'branch': 1}", tree, pillar.Request{Env: "branch"})
}

func TestIncludes(t *testing.T) {
	tree := files{
		"base/top.sls":      "base: {'*': [app]}",
		"base/app/init.sls": "include:\n- .near\n- desk: {defaults: {n: 1}, key: 'a:b'}\n- desk: {defaults: {n: 2}, key: c}\nwho: app",
		"base/app/near.sls": "{include: [app], who: near}",
		"base/near.sls":     "not_relative: 1",
		"base/desk.sls":     "desk: {{ n }}",
	}
	check(t, "{'who': 'app', 'a': {'b': {'desk': 1}}, 'c': {'desk': 2}}", tree, pillar.Request{})
	tree["base/app/near.sls"] = "who: near"
	check(t, "{'who': 'near', 'a': {'b': {'desk': 1}}, 'c': {'desk': 2}}", tree, pillar.Request{}, "pillar_includes_override_sls", true)
}

func TestTemplatesSeeNoOtherFile(t *testing.T) {
	tree := files{"base/top.sls": "base: {'*': [a, b]}", "base/a.sls": "a: 1", "base/b.sls": "seen: {{ pillar | list }}"}
	check(t, "{'a': 1, 'seen': []}", tree, pillar.Request{})
}

func TestValuesKeepTheirPlace(t *testing.T) {
	got, err := compile(t, files{"base/top.sls": "base: {'*': [a]}", "base/a.sls": "include: [b]", "base/b.sls": "\nkey: 1"}, pillar.Request{})
	if pos := got.Pos(value.String("key")); err != nil || pos.String() != "b.sls:2" {
		t.Error(pos, err)
	}
}

func TestFailuresNameFilesAndKeepDetailApart(t *testing.T) {
	for _, c := range []struct {
		tree   files
		failed []string
		detail string
	}{
		{files{"base/a.sls": "key: [hunter2", "base/b.sls": "- hunter2"}, []string{"a.sls", "b.sls"}, "hunter2"},
		{files{"base/a.sls": "include: [gone]", "base/b.sls": "include: b"}, []string{"gone", "b.sls"}, "a.sls:1: Specified SLS 'gone'"},
		{files{"base/a.sls": "include: [b: {kye: x}]", "base/b.sls": ""}, []string{"a.sls"}, "did you mean key?"},
		{files{"base/top.sls": "base: {hunter2 or: [a]}"}, []string{"top.sls"}, "hunter2"},
	} {
		if c.tree["base/top.sls"] == "" {
			c.tree["base/top.sls"] = "base: {'*': [a, b]}"
		}
		got, err := compile(t, c.tree, pillar.Request{})
		fault, ok := errors.AsType[*pillar.Error](err)
		if got != nil || !ok {
			t.Fatalf("%v: got %v, %v", c.tree, got, err)
		}
		if !slices.Equal(fault.Files(), c.failed) || strings.Contains(err.Error(), "hunter2") || !strings.Contains(fault.Detail(), c.detail) {
			t.Errorf("%v:\n%v\n%s", c.tree, err, fault.Detail())
		}
	}
}
