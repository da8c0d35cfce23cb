package module_test

import (
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/value"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	dir := t.TempDir()
	statetest.Check(t, statetest.Case{Folders: []string{dir}, SLS: strings.ReplaceAll(`
first: {module.run: [cmd.run: [touch MADE], creates: MADE]}
second: {module.wait: [name: cmd.run, cmd: rm MADE.not -f, watch: [first]]}
`, "MADE", filepath.Join(dir, "made"))})
}

func TestBothSyntaxes(t *testing.T) {
	for args, want := range map[string]struct {
		failed           bool
		changes, comment string
	}{
		"name: cmd.run, cmd: echo hi":                                  {false, "{'ret': 'hi'}", "Module function cmd.run executed"},
		"name: cmd.run, kwargs: {cmd: pwd, cwd: /}":                    {false, "{'ret': '/'}", "executed"},
		"name: state.single, m_fun: test.nop, m_name: x":               {false, "{'ret': {'test_|-x_|-x_|-nop'", "executed"},
		"name: state.single, m_fun: test.fail_with_changes, m_name: x": {true, "{'ret': {", "executed"},
		"name: cmd.has_exec, cmd: no-such-program":                     {true, "{'ret': False}", "executed"},
		"name: cmd.run": {true, "{}", "needs the argument cmd"},
		"name: cmd.rnu": {true, "{}", "Module function cmd.rnu is not available; did you mean cmd.run?"},
		"name: cmd.run, cmd: pwd, returner: redis":                {true, "{}", "does not support Salt's argument returner"},
		"cmd.run: [pwd, cwd: /], 'cmd.run:again': [cmd: echo hi]": {false, "{'cmd.run': '/', 'cmd.run:again': 'hi'}", "cmd.run: /, cmd.run:again: hi"},
		"cmd.run: [echo hi], cmd.run_all: ['false']":              {true, "{'cmd.run': 'hi'}", "'cmd.run_all' failed: (error message N/A), cmd.run: hi"},
		"cmd.run: [echo hi], no.such: []":                         {true, "{}", "Unavailable function: no.such."},
		"cmd.run: [echo hi], cwd: /":                              {true, "{}", "cwd is no function"},
	} {
		got := statetest.Apply(t, statetest.Case{SLS: "a: {module.run: [" + args + "]}"}).Of(t, "a")
		if got.Failed != want.failed || !strings.HasPrefix(value.Repr(got.Changes), want.changes) || !strings.Contains(got.Comment, want.comment) {
			t.Errorf("%s: got %s", args, got)
		}
	}
}
