package alias_test

import (
	"os"
	"path/filepath"
	"testing"

	"brine/states/statetest"
)

// withNewaliases keeps the host's own mail server out of a test, and returns the file that counts the runs.
func withNewaliases(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "newaliases")
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf x >>\"$0.runs\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(program))
	return program + ".runs"
}

func TestOtherLinesStay(t *testing.T) {
	runs := withNewaliases(t)
	statetest.TextCase{
		Setting: "aliases.file",
		Before:  "# mine\nroot:\tme # why\nteam: a,\n  b\nold: a,\n  b\npipe: \"|tag #1\"",
		After:   "# mine\nroot:\tyou, them # why\nteam: a,\n  b\npipe: \"|tag #1\"\nnew: root\n",
		SLS: `root: {alias.present: [target: [you, them]]}
		team: {alias.present: [target: 'a, b']}
		pipe: {alias.present: [target: '"|tag #1"']}
		old: alias.absent
		new: {alias.present: [target: root]}`,
	}.Check(t, map[string]string{"root": "{'alias': 'root'}", "team": "{}", "pipe": "{}"})
	if got, _ := os.ReadFile(runs); len(got) != 6 {
		t.Errorf("newaliases ran %d times; want once for each of 6 changes", len(got))
	}
}

func TestATargetCannotAddALine(t *testing.T) {
	withNewaliases(t)
	statetest.TextCase{Setting: "aliases.file", SLS: `x: {alias.present: [target: "a\nroot: b"]}`}.Refuses(t, "one line")
}
