package master

import "time"

// While the results of a job for many minions pour in, they wait for a lull. Then they
// share a commit, and the replies to them do not delay the results still to come.
const (
	manyMinions  = 100
	shortestLull = 50 * time.Millisecond
	longestWait  = time.Second
)

// A spate is results that wait together. Whoever uses it holds master.mu.
type spate struct {
	over        chan struct{}
	first, last time.Time
}

// lullFor returns a channel that closes when a result that has just come should be stored, or nil for now. The caller holds mu.
func (m *master) lullFor(j *job) <-chan struct{} {
	now := time.Now()
	switch {
	case j.spate != nil && j.open == 0:
		j.endSpate()
	case j.spate == nil && j.open >= manyMinions:
		j.spate = &spate{over: make(chan struct{}), first: now}
		m.awaitLull(j, j.spate)
	}
	if j.spate == nil {
		return nil
	}
	j.spate.last = now
	return j.spate.over
}

func (m *master) awaitLull(j *job, s *spate) {
	time.AfterFunc(shortestLull, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		switch {
		case j.spate != s:
		case time.Since(s.last) < shortestLull && time.Since(s.first) < longestWait:
			m.awaitLull(j, s)
		default:
			j.endSpate()
		}
	})
}

func (j *job) endSpate() {
	close(j.spate.over)
	j.spate = nil
}
