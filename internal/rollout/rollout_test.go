package rollout_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"brine/internal/control"
	"brine/internal/rollout"
	"brine/pubsub"
)

// play runs five minions, of which the nth works for n seconds. It returns the second at which each starts, or "-".
func play(request control.Publication, failing int) string {
	var mu sync.Mutex
	r, err := rollout.New(request, 5, &mu)
	if err != nil {
		return err.Error()
	}
	began, starts, turns := time.Now(), make([]string, 5), make([]rollout.Turn, 5)
	for i := range turns {
		turns[i].Skip = func() { starts[i] += "-" }
		turns[i].Start = func() bool {
			starts[i] += fmt.Sprint(time.Since(began).Seconds())
			time.AfterFunc(time.Duration(i+1)*time.Second, func() {
				mu.Lock()
				defer mu.Unlock()
				r.Ended(i+1 != failing)
			})
			return true
		}
	}
	mu.Lock()
	r.Begin(turns)
	mu.Unlock()
	time.Sleep(time.Hour)
	mu.Lock()
	defer mu.Unlock()
	return strings.Join(starts, " ")
}

func TestPaces(t *testing.T) {
	for _, c := range []struct {
		pace    control.Pace
		checked bool
		failing int
		want    string
	}{
		{control.Pace{Batch: "2"}, false, 1, "0 0 1 2 4"},
		{control.Pace{Batch: "40%", Pause: 10 * time.Second}, false, 0, "0 0 11 12 24"},
		{control.Pace{Batch: "2"}, true, 0, "0 0 2 2 6"},
		{control.Pace{Batch: "2"}, true, 3, "0 0 2 2 -"},
		{control.Pace{Batch: "2", MaxFail: "1"}, true, 3, "0 0 2 2 6"},
		{control.Pace{Canaries: 2}, false, 0, "0 0 2 2 2"},
		{control.Pace{Canaries: 2}, false, 2, "0 0 - - -"},
		{control.Pace{Batch: "0%"}, false, 0, "a batch of 0% minions would never end"},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := play(control.Publication{Pace: c.pace, Job: pubsub.Job{EndsInCheck: c.checked}}, c.failing); got != c.want {
				t.Errorf("%+v: got %s", c, got)
			}
		})
	}
}
