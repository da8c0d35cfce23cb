package output

import (
	"strings"
	"testing"

	"brine/internal/value"
	"brine/internal/valuetest"
)

func TestHighstateShowsOtherResults(t *testing.T) {
	for want, result := range map[string]value.Value{
		"web:\n    Data failed to compile:\n----------\n    No such SLS\n": value.Of([]string{"No such SLS"}),
		"web:\n    Minion did not return\n":                                value.String("Minion did not return"),
		"web:\n    None\n":                                                 nil,
		"web:\n    - 1\n":                                                  value.Of([]int{1}),
		"web:\n    ----------\n    result:\n        True\n":                value.MapOf("result", true),
	} {
		if got := printed(t, "highstate", Options{}, value.MapOf("web", result)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMinionNamedLikeAnEnvelope(t *testing.T) {
	for _, id := range []string{"data", "return"} {
		if got := printed(t, "highstate", Options{}, value.MapOf(id, valuetest.StateRun(1))); !strings.Contains(got, "Summary for "+id) {
			t.Errorf("got %q", got)
		}
	}
}

func TestOrchestrationIndentsEachRun(t *testing.T) {
	step := value.MapOf("result", true, "comment", "", "changes", value.MapOf("out", "highstate", "ret", value.MapOf("web", valuetest.StateRun(1))))
	data := value.MapOf("outputter", "highstate", "retcode", 0, "data", value.MapOf("boss_master", value.MapOf("salt_|-a_|-a_|-state", step)))
	got := printed(t, "highstate", Options{}, data)
	for _, want := range []string{"Changes:   \n              web:\n", "\n              Summary for web\n", "\nSummary for boss_master\n", "\nSucceeded: 1 (changed=1)\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}

func TestCompressIDs(t *testing.T) {
	run := value.NewMap(3)
	for name, result := range map[string]bool{"a": true, "b": true, "c": false} {
		run.Set("cmd_|-jobs_|-"+name+"_|-run", value.MapOf("result", result, "changes", value.MapOf("ran", name),
			"start_time", "T", "duration", 1.25, "__run_num__", int(name[0])))
	}
	const want = `web:
  Name: jobs (2) - Function: cmd.run - Result: Changed - Started: T - Duration: 2.5 ms
  Name: jobs - Function: cmd.run - Result: Failed - Started: T - Duration: 1.25 ms

Summary for web
------------
Succeeded: 2 (changed=3)
`
	if got := printed(t, "highstate", Options{StateOutput: "terse_id", CompressIDs: true}, value.MapOf("web", run)); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}
