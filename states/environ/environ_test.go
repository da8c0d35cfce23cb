package environ_test

import (
	"os"
	"testing"

	"brine/internal/value"
	"brine/states/statetest"
)

// The environment ends with the job, so a second state stands for the second run.
func TestSetenvReachesLaterCommands(t *testing.T) {
	t.Setenv("OLD", "x")
	c := statetest.Case{SLS: `
first: {environ.setenv: [value: {STAGE: blue, OLD: False}, false_unsets: True]}
again: {environ.setenv: [name: STAGE, value: blue]}
reader: {cmd.run: [name: 'echo $STAGE ${OLD-gone}']}
wrong: {environ.setenv: [name: A=B, value: c]}
`}
	predicted, r := statetest.DryRun(t, c).Of(t, "first"), statetest.Apply(t, c)
	if want := "{'STAGE': 'blue', 'OLD': None}"; !predicted.Pending || value.Repr(predicted.Changes) != want || value.Repr(r.Of(t, "first").Changes) != want {
		t.Error(predicted, r)
	}
	if r.Of(t, "again").Changed() || r.Of(t, "reader").Changes.At("stdout") != value.String("blue gone") || !r.Of(t, "wrong").Failed {
		t.Error(r)
	}
	if os.Getenv("OLD") != "x" || os.Getenv("STAGE") != "" {
		t.Error("the daemon's own environment changed")
	}
}
