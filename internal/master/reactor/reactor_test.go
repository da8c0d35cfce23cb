package reactor

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/value"
	"brine/modules/moduletest"
)

func react(t *testing.T, tree map[string]string, files ...string) (string, error) {
	t.Helper()
	rules, err := ReadRules(value.NewList(value.MapOf("shop/*", files), value.MapOf("*/open", files), value.MapOf("other", "salt://absent.sls")))
	if err != nil {
		t.Fatal(err)
	}
	actions, err := rules.React(moduletest.NewHost(t, moduletest.Setup{Tree: tree}), "shop/open", value.MapOf("id", "oak"))
	var lines []string
	for _, a := range actions {
		positional, _ := a.Call.Positional.Unpack()
		keywords, _ := a.Call.Keywords.Unpack()
		lines = append(lines, fmt.Sprint(a.Kind, " ", a.Call.Function, " ", a.Job.Job.TargetKind, ":", a.Job.Job.Target, " ", value.Repr(positional), " ", value.Repr(keywords)))
	}
	return strings.Join(lines, "\n"), err
}

func TestBothSyntaxesInWrittenOrder(t *testing.T) {
	got, err := react(t, map[string]string{"r.sls": `
z: {local.state.apply: [{tgt: {{ data.id }}}, {args: [{mods: {{ tag }}}]}]}
y: {cmd.cmd.run: [{tgt: [a, b]}, {arg: [id]}, {kwarg: {cwd: /}}]}
x: {runner.state.orch: [{mods: site}]}
w: {wheel.key.accept: [{args: {match: oak}}]}
`}, "salt://r.sls")
	const want = `local state.apply glob:oak None {'mods': 'shop/open'}
local cmd.run list:a,b ['id'] {'cwd': '/'}
runner state.orch : None {'mods': 'site'}
wheel key.accept : None {'match': 'oak'}`
	if err != nil || got != want {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestAFaultyFileStopsOnlyItself(t *testing.T) {
	for text, want := range map[string]string{
		"a: {local.test.ping: [{arg: []}]}":             "bad.sls:1: a: local.test.ping needs the argument tgt",
		"a: {local.test.ping: [{tgt: }]}":               "tgt is empty",
		"a: {caller.test.ping: []}":                     "local, runner or wheel",
		"a: {local.test.echo: [{tgt: a}, {args: [x]}]}": "put 'x' below arg",
		"{{ data.absent.x }}":                           "absent",
	} {
		got, err := react(t, map[string]string{"bad.sls": text, "good.sls": "a: runner.manage.up"}, "salt://bad.sls", "salt://good.sls")
		if got != "runner manage.up : None None" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s (%v)", text, got, err)
		}
	}
}
