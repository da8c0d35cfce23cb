package master

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"brine/internal/control"
	"brine/internal/rollout"
	"brine/internal/store"
	"brine/pubsub"
)

// delivery is a job's way to one minion. Whoever uses it holds master.mu.
type delivery struct {
	job       *job
	minion    *minion
	status    pubsub.Status
	deadline  time.Time // when the master gives up; zero while the minion is at work
	held      bool      // it waits for its turn in a batch
	probe     bool      // the minion may have begun it, and must not begin it now
	takesTurn bool      // it counts against its batch
	replayed  bool      // what it does to grains is in the trusted ones
}

// acknowledgeTime is how long a connected minion may take to acknowledge a job.
const acknowledgeTime = time.Minute

func (d *delivery) begin(status pubsub.Status) {
	if d.status = status; !status.Open() {
		return
	}
	if d.job.open++; d.minion.deliveries == nil {
		d.minion.deliveries = map[*delivery]bool{}
	}
	d.minion.deliveries[d] = true
}

// hold has a delivery wait for its turn in a batch.
func (m *master) hold(d *delivery) rollout.Turn {
	d.held = true
	return rollout.Turn{
		Start: func() bool {
			if d.takesTurn = d.status.Open(); d.takesTurn {
				d.held = false
				m.release(d)
			}
			return d.takesTurn
		},
		Skip: func() {
			if d.status.Open() {
				m.settle(d, pubsub.Result{Status: pubsub.Expired, Code: 1})
			}
		},
	}
}

// release sends a job, or has it wait for its minion as long as it may.
func (m *master) release(d *delivery) {
	j := d.job
	switch {
	case m.minions[d.minion.id] != d.minion: // its key has gone meanwhile
		m.giveUp(d)
	case d.minion.session != nil:
		m.send(d)
	case !j.Expires.IsZero():
		m.setDeadline(d, j.Expires)
	case m.expected(d.minion):
		m.setDeadline(d, time.Now().Add(min(returnTime, cmp.Or(j.timeout, returnTime))))
	default:
		m.settle(d, pubsub.Result{Status: pubsub.NotConnected, Code: 1})
	}
}

func (m *master) send(d *delivery) {
	j := d.job
	m.setDeadline(d, time.Now().Add(acknowledgeTime))
	switch {
	case d.probe:
		d.minion.session.post(j, true)
	case !d.replayed && d.status == pubsub.Queued && setsGrains(j.Job):
		// The trusted grains change first, because the minion reports its new ones at once.
		d.replayed, d.held = true, true
		m.writeFor(j, func() error {
			m.replaySetters(d.minion, j.Job)
			m.mu.Lock()
			defer m.mu.Unlock()
			if d.held = false; d.status.Open() {
				m.release(d)
			}
			return nil
		})
	default:
		d.minion.session.post(j, false)
		m.advance(d, pubsub.Sent)
	}
}

// redeliver sends a minion's open jobs in their order. It runs none of them twice.
func (m *master) redeliver(mn *minion) {
	for _, d := range slices.SortedFunc(maps.Keys(mn.deliveries), func(a, b *delivery) int { return cmp.Compare(a.job.JID, b.job.JID) }) {
		if !d.held && (d.deadline.IsZero() || time.Now().Before(d.deadline)) {
			m.send(d)
		}
	}
}

// awaitReturn gives a minion that has lost its session a little time to come back.
func (m *master) awaitReturn(mn *minion) {
	deadline := time.Now().Add(returnTime)
	for d := range mn.deliveries {
		switch {
		case d.held:
		case !d.probe && d.job.Expires.After(deadline):
			m.setDeadline(d, d.job.Expires)
		default:
			m.setDeadline(d, deadline)
		}
	}
}

// advance moves a delivery to another open status.
func (m *master) advance(d *delivery, status pubsub.Status) {
	if d.status != status {
		d.status = status
		m.announce(d, pubsub.Result{Status: status})
	}
}

func (m *master) announce(d *delivery, result pubsub.Result) {
	result.JID = d.job.JID
	d.job.tell(control.Event{Minion: d.minion.id, Result: result})
	m.writeFor(d.job, func() error { return m.store.SetResults(store.Result{Minion: d.minion.id, Result: result}) })
}

// settle ends a delivery on the master's own word.
func (m *master) settle(d *delivery, result pubsub.Result) {
	m.announce(d, result)
	m.finish(d, result)
}

func (m *master) finish(d *delivery, result pubsub.Result) {
	j := d.job
	d.status = result.Status
	j.open--
	delete(d.minion.deliveries, d)
	if d.takesTurn {
		j.rollout.Ended(result.Code == 0)
	}
}

func (m *master) giveUp(d *delivery) {
	status := pubsub.Lost
	if d.status == pubsub.Queued {
		if status = pubsub.NotConnected; !d.job.Expires.IsZero() {
			status = pubsub.Expired
		}
	}
	m.settle(d, pubsub.Result{Status: status, Code: 1})
}

// alarmGrain lets the deadlines of many minions share one pass over a job.
const alarmGrain = 100 * time.Millisecond

func (m *master) setDeadline(d *delivery, deadline time.Time) {
	j := d.job
	if d.deadline = deadline; !j.alarmAt.IsZero() && !deadline.Before(j.alarmAt) {
		return
	}
	if j.alarmAt = deadline; j.alarm != nil {
		j.alarm.Stop()
	}
	j.alarm = time.AfterFunc(max(time.Until(deadline), alarmGrain), func() { m.expire(j) })
}

func (m *master) expire(j *job) {
	m.mu.Lock()
	defer m.mu.Unlock()
	j.alarmAt = time.Time{}
	for _, d := range j.deliveries {
		switch {
		case !d.status.Open() || d.deadline.IsZero() || m.ctx.Err() != nil:
		case time.Now().Before(d.deadline):
			m.setDeadline(d, d.deadline)
		default:
			m.giveUp(d)
		}
	}
}
