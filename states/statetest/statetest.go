// Package statetest holds every state to one contract, through the real
// engine. It imports the catalog, so its callers are external test packages.
package statetest

import (
	"testing"

	"brine/internal/value"
)

// Case is an SLS file and the minion that applies it. Only SLS is needed.
type Case struct {
	SLS      string
	Tree     map[string]string // further files of the base environment
	Pillar   *value.Map
	Grains   *value.Map
	Settings *value.Map

	// Folders are the folders and files that a dry run and a second run must leave as they are.
	Folders []string
	// Verify looks at the host after each apply.
	Verify func(t *testing.T)
	// Drift undoes some of the states' work, which the next apply must mend.
	Drift func(t *testing.T)
}

// Check holds a case to the contract: the dry run writes nothing and predicts
// which states change, the apply succeeds and changes something, a second run
// changes nothing, and drift is mended. It returns the first apply's results.
func Check(t *testing.T, c Case) Results {
	t.Helper()
	first := converge(t, c, "at first")
	if c.Drift != nil {
		c.Drift(t)
		converge(t, c, "after drift")
	}
	return first
}

func converge(t *testing.T, c Case, when string) Results {
	t.Helper()
	predicted := DryRun(t, c)
	applied := Apply(t, c)
	changed := false
	for _, result := range applied {
		if result.Failed {
			t.Fatalf("%s, the apply failed: %s", when, result)
		}
		changed = changed || result.Changed()
		checkPrediction(t, when, predicted.withTag(result.Tag), result)
	}
	if !changed {
		t.Fatalf("%s, the apply changed nothing:\n%s", when, applied)
	}
	if c.Verify != nil {
		c.Verify(t)
	}
	checkSettled(t, c, when)
	return applied
}

func checkPrediction(t *testing.T, when string, predicted, applied Result) {
	t.Helper()
	if predicted.Failed || (predicted.Pending || predicted.Changed()) != applied.Changed() && !predicted.Unknown() {
		t.Errorf("%s, the dry run was wrong\npredicted: %s\n  applied: %s", when, predicted, applied)
	}
}

func checkSettled(t *testing.T, c Case, when string) {
	t.Helper()
	before := snapshot(t, c.Folders)
	for _, result := range append(DryRun(t, c), Apply(t, c)...) {
		if result.Failed || result.Pending || result.Changed() {
			t.Errorf("%s, a second run was not quiet: %s", when, result)
		}
	}
	if path, differs := before.difference(snapshot(t, c.Folders)); differs {
		t.Errorf("%s, a second run changed %s", when, path)
	}
}
