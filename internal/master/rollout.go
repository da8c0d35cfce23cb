package master

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"brine/internal/control"
	"brine/pubsub"
)

// rollout lets a job's minions start a few at a time. Whoever uses it holds master.mu.
type rollout struct {
	held     []*delivery // wait for their turn
	window   int         // how many may work at once
	canaries int         // how many go first, alone; 0 once they are through
	inWaves  bool        // a whole batch ends before the next starts
	pause    time.Duration
	mayFail  int
	working  int // with those whose pause has not passed
	failed   int
}

// newRollout returns nil for a job that goes to all of its count minions at once.
func newRollout(request control.Publication, count int) (r *rollout, err error) {
	pace := request.Pace
	if pace.Batch == "" && pace.Canaries == 0 {
		return nil, nil
	}
	r = &rollout{window: count, canaries: pace.Canaries, inWaves: request.Job.EndsInCheck, pause: pace.Pause, mayFail: count}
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

// fill gives minions their turn while there is room.
func (m *master) fill(r *rollout) {
	room := r.window - r.working
	switch {
	case r.canaries > 0:
		room = r.canaries
	case r.inWaves && r.working > 0:
		room = 0
	}
	for room > 0 && len(r.held) > 0 {
		d := r.held[0]
		if r.held = r.held[1:]; d.status.Open() {
			d.held, d.takesTurn = false, true
			r.working++
			room--
			m.release(d)
		}
	}
}

// turnEnded follows a minion whose turn is over.
func (m *master) turnEnded(r *rollout, result pubsub.Result) {
	if result.Code != 0 {
		if r.failed++; r.failed > r.mayFail || r.canaries > 0 {
			m.stop(r)
		}
	}
	if len(r.held) == 0 {
		return
	}
	time.AfterFunc(r.pause, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if r.working--; r.working == 0 {
			r.canaries = 0
		}
		if r.canaries == 0 {
			m.fill(r)
		}
	})
}

// stop ends the job for the minions that wait for their turn.
func (m *master) stop(r *rollout) {
	held := r.held
	r.held = nil
	for _, d := range held {
		if d.status.Open() {
			m.settle(d, pubsub.Result{Status: pubsub.Expired, Code: 1})
		}
	}
}
