package minion

import (
	"bytes"
	"sync"
	"time"

	"brine/pubsub"
)

const (
	// A job that ends sooner than acknowledgeAfter needs no word but its result.
	acknowledgeAfter = 100 * time.Millisecond
	stepInterval     = 500 * time.Millisecond
	longestLine      = 64 << 10
)

// reporter tells the master that a job runs, what it is doing and what it prints.
type reporter struct {
	job    *job
	remote *remote
	masks  bool

	mu      sync.Mutex
	timer   *time.Timer
	stopped bool
	step    string
	sent    string

	writing sync.Mutex
	line    []byte
}

func (d *daemon) startReporting(j *job) (stop func()) {
	r := &reporter{job: j, remote: d.remote}
	if j.Progress {
		j.progress = r.setStep
	}
	if j.Follow {
		j.live, r.masks = r, j.calls(runsStates) && !j.ShowSecrets
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.timer = time.AfterFunc(acknowledgeAfter, r.tick)
	return r.stop
}

func (r *reporter) send(report pubsub.Report) {
	if s, _ := r.remote.current(); s != nil {
		report.JID = r.job.JID
		_ = s.requests.Send(pubsub.Reported.With(report)) // news is not worth keeping for the next session
	}
}

func (r *reporter) setStep(step string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.step = step
}

func (r *reporter) tick() {
	r.mu.Lock()
	step, isNews := r.step, !r.stopped && (r.sent == "" || r.sent != r.step)
	if r.sent = step; r.job.Progress && !r.stopped {
		r.timer.Reset(stepInterval)
	}
	r.mu.Unlock()
	if isNews {
		r.send(pubsub.Report{Step: r.job.mask().Text(step)})
	}
}

func (r *reporter) stop() {
	r.mu.Lock()
	r.stopped = true
	r.timer.Stop()
	r.mu.Unlock()
	r.writing.Lock()
	defer r.writing.Unlock()
	r.flush(len(r.line))
}

// Write sends whole lines, so that no secret is split between two messages.
func (r *reporter) Write(p []byte) (int, error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.line = append(r.line, p...)
	if end := bytes.LastIndexByte(r.line, '\n') + 1; end > 0 {
		r.flush(end)
	} else if len(r.line) > longestLine {
		r.flush(len(r.line))
	}
	return len(p), nil
}

func (r *reporter) flush(n int) {
	if n == 0 {
		return
	}
	text := r.line[:n]
	if r.masks {
		text = []byte(r.job.mask().Text(string(text)))
	}
	r.send(pubsub.Report{Output: text})
	r.line = append(r.line[:0], r.line[n:]...)
}
