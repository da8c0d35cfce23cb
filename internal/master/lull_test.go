package master

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestResultsWaitForALull(t *testing.T) {
	for name, c := range map[string]struct {
		targets, results int
		gap, want        time.Duration // between results; until the first is stored
	}{
		"few minions":    {manyMinions, 5, time.Millisecond, 0},
		"all have come":  {200, 200, time.Millisecond, 199 * time.Millisecond},
		"a pause":        {200, 10, time.Millisecond, 2 * shortestLull},
		"a steady spate": {9000, 5000, time.Millisecond, longestWait},
	} {
		synctest.Test(t, func(t *testing.T) {
			m, j, began, waited := &master{}, &job{open: c.targets}, time.Now(), make(chan time.Duration, c.results)
			for range c.results {
				m.mu.Lock()
				j.open--
				lull := m.lullFor(j)
				m.mu.Unlock()
				go func() {
					if lull != nil {
						<-lull
					}
					waited <- time.Since(began)
				}()
				time.Sleep(c.gap)
			}
			if got := <-waited; got != c.want {
				t.Errorf("%s: the first was stored after %v, want %v", name, got, c.want)
			}
			for range c.results - 1 {
				<-waited
			}
		})
	}
}
