package minion

import (
	"strconv"
	"testing"
)

// Results go up one connection while the master's copies of their jobs come down the other.
func TestACopyThatArrivesAfterManyResultsDoesNotRun(t *testing.T) {
	var in intake
	const count = 10 * recentJobs
	for n := range count {
		if jid := strconv.Itoa(n); !in.admit(jid) || in.admit(jid) {
			t.Fatalf("job %s is not admitted exactly once", jid)
		}
	}
	in.beginSession()
	for n := range count {
		in.finish(strconv.Itoa(n))
	}
	for n := range count {
		if in.admit(strconv.Itoa(n)) {
			t.Fatalf("job %d runs again", n)
		}
	}
}
