// Package rollout lets a job's minions start a few at a time: the canaries
// first, and then a window or a wave. It may import control.
package rollout

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"brine/internal/control"
)

// Rollout paces one job. Whoever calls its methods holds its lock, as it does itself when it calls a Turn's.
type Rollout struct {
	lock     sync.Locker
	held     []Turn
	window   int  // how many may work at once
	canaries int  // how many go first, alone; 0 once they are through
	inWaves  bool // a whole batch ends before the next starts
	pause    time.Duration
	mayFail  int
	working  int // with those whose pause has not passed
	failed   int
}

// Turn is one minion's part. Exactly one of its functions is called.
type Turn struct {
	// Start says whether the minion has started, and so whether a call of Ended will follow.
	Start func() bool
	// Skip is called instead if the rollout stops first.
	Skip func()
}

// New returns nil for a job that goes to all of its count minions at once.
func New(request control.Publication, count int, lock sync.Locker) (r *Rollout, err error) {
	pace := request.Pace
	if pace.Batch == "" && pace.Canaries == 0 {
		return nil, nil
	}
	r = &Rollout{lock: lock, window: count, canaries: pace.Canaries, inWaves: request.Job.EndsInCheck, pause: pace.Pause, mayFail: count}
	if request.Job.EndsInCheck {
		r.mayFail = 0
	}
	if pace.MaxFail != "" {
		if r.mayFail, err = share(pace.MaxFail, count); err != nil {
			return nil, err
		}
	}
	if pace.Batch != "" {
		if r.window, err = share(pace.Batch, count); err == nil && strings.Trim(pace.Batch, "0.%") == "" {
			err = fmt.Errorf("a batch of %s minions would never end", pace.Batch)
		}
		r.window = max(r.window, 1)
	}
	return r, err
}

// share reads a number of minions, or a percentage of count.
func share(text string, count int) (int, error) {
	digits, isPercent := strings.CutSuffix(text, "%")
	n, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(n >= 0) || !isPercent && n != math.Trunc(n) {
		return 0, fmt.Errorf("%q is neither a number of minions nor a share such as 10%%", text)
	}
	if isPercent {
		n = n * float64(count) / 100
	}
	return int(min(n, float64(count))), nil
}

// Begin gives the first minions their turn.
func (r *Rollout) Begin(turns []Turn) {
	r.held = turns
	r.fill()
}

func (r *Rollout) fill() {
	room := r.window - r.working
	switch {
	case r.canaries > 0:
		room = r.canaries
	case r.inWaves && r.working > 0:
		room = 0
	}
	for room > 0 && len(r.held) > 0 {
		turn := r.held[0]
		if r.held = r.held[1:]; turn.Start() {
			r.working++
			room--
		}
	}
}

// Ended follows a minion whose turn is over.
func (r *Rollout) Ended(succeeded bool) {
	if !succeeded {
		if r.failed++; r.failed > r.mayFail || r.canaries > 0 {
			r.Stop()
		}
	}
	if len(r.held) == 0 {
		return
	}
	time.AfterFunc(r.pause, func() {
		r.lock.Lock()
		defer r.lock.Unlock()
		if r.working--; r.working == 0 {
			r.canaries = 0
		}
		if r.canaries == 0 {
			r.fill()
		}
	})
}

// Stop skips the minions that wait for their turn.
func (r *Rollout) Stop() {
	held := r.held
	r.held = nil
	for _, turn := range held {
		turn.Skip()
	}
}
