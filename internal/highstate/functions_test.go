package highstate_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func TestWaysToRun(t *testing.T) {
	local := filepath.Join(t.TempDir(), "local.sls")
	moduletest.WriteFiles(t, filepath.Dir(local), tree{"local.sls": "include: [two]\nhere: test.nop"})
	files := tree{
		"top.sls": "base: {'*': [one, two]}", "other_top.sls": "base: {'*': [two]}", "no_top.sls": "base: {nobody: [two]}",
		"one.sls": brief("a change", "b nop require: [c]", "c fail"), "two.sls": "{{ pillar.get('id', 'd') }}: test.nop",
	}
	for _, c := range []struct {
		function string
		keywords []any
		want     string
	}{
		{"state.apply", nil, "a+ c! b! d"},
		{"state.test", nil, "a? c! b! d"},
		{"state.apply", []any{"mods", "two,one", "exclude", []any{value.MapOf("id", "a")}}, "d c! b!"},
		{"state.highstate", []any{"exclude", "one", "pillar", value.MapOf("id", "given")}, "given"},
		{"state.highstate", []any{"whitelist", "two"}, "d"},
		{"state.highstate", []any{"failhard", true}, "a+ c!"},
		{"state.highstate", []any{"terse", true}, "a+ c! b!"},
		{"state.top", []any{"topfn", "other_top.sls"}, "d"},
		{"state.top", []any{"topfn", "no_top.sls"}, "None!"},
		{"state.sls_id", []any{"id_", "b", "mods", "one"}, "c! b!"},
		{"state.single", []any{"fun", "test.succeed_with_changes", "name", "x", "test", true}, "x?"},
		{"state.high", []any{"data", value.MapOf("z", "test.nop", "y", value.MapOf("test", []string{"nop"}))}, "y z"},
		{"state.template", []any{"tem", local}, "d here"},
		{"state.template_str", []any{"tem", "t{{ opts.test }}: test.nop", "test", true}, "tTrue"},
	} {
		equal(t, summary(call(t, newHost(t, moduletest.Setup{Tree: files}), c.function, c.keywords...)), c.want)
	}
	low := call(t, newHost(t, moduletest.Setup{}), "state.low", "data", value.MapOf("state", "test", "fun", "nop", "name", "x"))
	equal(t, value.Str(low.(*value.Map).At("comment")), "Success!")
}

func TestUnknownArguments(t *testing.T) {
	made := filepath.Join(t.TempDir(), "made")
	results := call(t, newHost(t, moduletest.Setup{}), "state.single", "fun", "cmd.run", "name", "touch "+made, "cdw", "/")
	contains(t, field(results, "touch "+made, "comment"), "has no argument cdw; did you mean cwd?")
	if _, err := os.Stat(made); err == nil {
		t.Error("the state ran")
	}
	results = apply(t, "a:\n  cmd.run:\n  - name: 'true'\n  - cdw: /\n  - aggregate: True\n  - onfail_stop: False")
	equal(t, summary(results), "a+")
	contains(t, field(results, "a", "warnings"), "site.sls:4: cmd.run has no argument cdw", "site.sls:6: onfail_stop")
}

func TestRefusals(t *testing.T) {
	h := newHost(t, moduletest.Setup{
		Tree: tree{"site.sls": "alpha: test.nop"}, Settings: value.MapOf("saltenv", "base", "lock_saltenv", true),
		Grains: value.MapOf("state_runs_disabled", []string{"highstate", "web.*"}),
	})
	_, err := h.Call("state.sls", function.Keywords("mods", "site", "saltenv", "dev"))
	contains(t, err.Error(), "lock_saltenv")
	_, err = h.Call("state.sls_id", function.Positional("alpah", "site"))
	contains(t, err.Error(), "No matches for ID 'alpah'", "did you mean alpha?")
	contains(t, summary(call(t, h, "state.apply")), `"highstate" is currently disabled`)
	contains(t, summary(call(t, h, "state.apply", "mods", "site,web.conf")), `"web.conf" is currently disabled`)
	contains(t, summary(call(t, h, "state.single", "fun", "test.nob", "name", "a")), "Did you mean test.nop?")
	broken := h.WithPillar(func() (*value.Map, error) { return nil, errors.New("data.sls failed") })
	equal(t, summary(call(t, broken, "state.sls", "mods", "site")), "['Pillar failed to render with the following messages:', 'data.sls failed']")
}

func TestKilledJobStopsBetweenStates(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: tree{"site.sls": brief("a change", "b fail retry: True", "c nop", "d nop listen: [a]")}})
	var kill context.CancelFunc
	h.Ctx, kill = context.WithCancel(h.Ctx)
	defer kill()
	h.Progress = func(step string) {
		if step == "test.fail_without_changes b (2 of 4)" {
			kill()
		}
	}
	results := call(t, h, "state.apply", "mods", "site")
	equal(t, summary(results), "a+ b! c!")
	contains(t, field(results, "c", "comment"), "The run ended before this state")
}

func TestNestedRun(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: tree{
		"site.sls":  "a: {module.run: [state.apply: [inner]]}\nb: {module.run: [name: state.running]}",
		"inner.sls": "c: test.succeed_with_changes",
	}})
	results := call(t, h, "state.apply", "mods", "site")
	equal(t, summary(results), "a+ b+")
	contains(t, field(results, "b", "changes"), `The function "state.apply" is running as PID`)
}
