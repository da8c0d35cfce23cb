package metrics

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"brine/internal/event"
	"brine/internal/value"
)

func TestNoResultIsMissedUnderLoad(t *testing.T) {
	var bus event.Bus
	c := newCounts(Master{})
	bus.Tap(isCounted, c.take)
	var senders sync.WaitGroup
	for minion := range 10 {
		senders.Go(func() {
			// Together, these are more than a listener's queue holds.
			e := event.New("", value.MapOf("success", true, "out", "highstate", "return", value.MapOf("a", value.MapOf("result", nil))), 1<<20)
			for jid := range 10_000 {
				e.Tag = fmt.Sprintf("salt/job/%d/ret/m%d", jid, minion)
				bus.Fire(e)
			}
		})
	}
	senders.Wait()
	text := c.text(nil)
	for _, line := range []string{`brine_job_results_total{outcome="succeeded"} 100000`, `brine_states_total{outcome="pending"} 100000`} {
		if !strings.Contains(text, line+"\n") {
			t.Errorf("%s is not in\n%s", line, text)
		}
	}
	if len(c.unsettled) > 0 {
		t.Errorf("%d jobs are still remembered", len(c.unsettled))
	}
}
