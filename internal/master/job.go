package master

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"brine/internal/control"
	"brine/internal/pack"
	"brine/internal/rollout"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
)

// pending is what the store keeps, encrypted, to carry a job over a restart.
type pending struct {
	pubsub.Job
	Expires time.Time // until when it waits for minions that are not connected
	Batched bool
}

// job is one that has open targets, or writes under way. Its changing parts are guarded by master.mu.
type job struct {
	pending
	message    pubsub.Message
	started    time.Time
	timeout    time.Duration
	ownSecrets struct { // see argumentSecrets
		found sync.Once
		texts []string
	}

	deliveries map[string]*delivery
	open       int
	unstored   int
	stalled    int // writes that wait for the database to come back
	watcher    *watcher
	alarm      *time.Timer
	spate      *spate // nil while no result waits for a lull
	alarmAt    time.Time
	rollout    *rollout.Rollout // nil if all start at once
}

// watcher is told how a job goes. It must not block.
type watcher struct {
	admin   bool
	started func(control.Start)
	event   func(control.Event)
	jobs    map[*job]bool
}

func (j *job) encode(probe bool) pubsub.Message {
	sent := j.Job
	sent.Probe, sent.Target = probe, fmt.Sprintf("%.1000s", sent.Target)
	return pubsub.Published.With(sent)
}

func (j *job) messageFor(probe bool) pubsub.Message {
	if probe {
		return j.encode(true)
	}
	return j.message
}

func (j *job) tell(event control.Event) {
	if j.watcher != nil {
		j.watcher.event(event)
	}
}

// tellAdmin passes a note to whoever watches a job, if that is an administrator.
func (m *master) tellAdmin(jid string, note control.Event) {
	m.partners.deskFor(jid).takeNote(jid, note)
}

func (m *master) takeNote(jid string, event control.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if j := m.jobs[jid]; j != nil && j.deliveries[event.Minion] != nil && j.watcher != nil && j.watcher.admin {
		j.tell(event)
	}
}

// firstStatus is what a delivery would begin with now. The caller holds mu.
func (m *master) firstStatus(j *job, found match) pubsub.Status {
	switch {
	case found.undecided != nil:
		return pubsub.Queued // until its reason is stored
	case found.session != nil && !j.Batched && !setsGrains(j.Job):
		return pubsub.Sent
	case found.session != nil || !j.Expires.IsZero() || m.expected(found.minion):
		return pubsub.Queued
	}
	return pubsub.NotConnected
}

// launch sends a stored job. The caller then owes it one call of wrote.
func (m *master) launch(j *job, matches []match, statuses map[pubsub.Status][]string, w *watcher) {
	m.mu.Lock()
	defer m.mu.Unlock()
	j.deliveries, j.unstored = make(map[string]*delivery, len(matches)), 1
	m.jobs[j.JID] = j
	start := control.Start{JID: j.JID, Targets: statuses}
	for _, found := range matches {
		j.deliveries[found.id] = &delivery{job: j, minion: found.minion}
		if found.session == nil && found.undecided == nil && !j.Expires.IsZero() && !m.expected(found.minion) {
			start.Parked = append(start.Parked, found.id)
		}
	}
	for status, ids := range statuses {
		for _, id := range ids {
			j.deliveries[id].begin(status)
		}
	}
	if j.watcher = w; w != nil {
		w.jobs[j] = true
		w.started(start)
	}
	var turns []rollout.Turn
	for _, found := range matches {
		switch d := j.deliveries[found.id]; {
		case !d.status.Open():
		case found.undecided != nil:
			m.decline(d, found.undecided)
		case j.Batched:
			turns = append(turns, m.hold(d))
		default:
			m.release(d)
		}
	}
	if j.Batched {
		j.rollout.Begin(turns)
	}
}

func (m *master) decline(d *delivery, reason error) {
	if w := d.job.watcher; w != nil && w.admin {
		w.event(control.Event{Minion: d.minion.id, Note: fmt.Sprintf("the pillar of %s: %s", d.minion.id, detail(reason))})
	}
	why := value.String("Minion did not return. [Nobody can tell whether the target matches it: " + reason.Error() + "]")
	m.settle(d, pubsub.Result{Status: pubsub.Declined, Value: pack.Of(why), Code: 1})
}

// unwatch follows an operator who has gone. As in Salt, a batch then starts no more minions.
func (m *master) unwatch(w *watcher) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for j := range w.jobs {
		if j.watcher = nil; j.rollout != nil {
			j.rollout.Stop()
		}
	}
}

// afterStoring runs a write in the background, and keeps the job until it is done.
func (m *master) afterStoring(j *job, write func() error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.writeFor(j, write)
}

// writeFor is afterStoring for a caller that holds mu.
func (m *master) writeFor(j *job, write func() error) {
	j.unstored++
	go m.persist(j, write) //nolint:errcheck // it is logged
}

// persist carries out a write that is counted in unstored, and outlasts a database that is out of reach.
// Meanwhile the job stays open, but nobody waits for the write.
func (m *master) persist(j *job, write func() error) error {
	err := write()
	m.mu.Lock()
	defer m.mu.Unlock()
	for errors.Is(err, store.ErrUnreachable) && m.ctx.Err() == nil {
		j.stalled++
		m.wrote(j)
		m.mu.Unlock()
		time.Sleep(time.Second)
		err = write()
		m.mu.Lock()
		j.stalled, j.unstored = j.stalled-1, j.unstored+1
	}
	m.logFailure(err)
	m.wrote(j)
	return err
}

// wrote ends one of a job's writes, and closes the job if nothing is left. The caller holds mu.
func (m *master) wrote(j *job) {
	if j.unstored--; j.unstored > 0 {
		return
	}
	m.stored.Broadcast()
	if j.open > 0 || j.stalled > 0 || m.jobs[j.JID] != j {
		return
	}
	delete(m.jobs, j.JID)
	if j.alarm != nil {
		j.alarm.Stop()
	}
	if j.watcher != nil {
		delete(j.watcher.jobs, j)
	}
	go m.closeJob(j.JID)
}

// storeAgainAfter is the pause before a failed write is tried again.
const storeAgainAfter = 5 * time.Second

// closeJob outlasts a full disk, because a job that stays open in the store is never pruned.
func (m *master) closeJob(jid string) {
	err := m.store.CloseJob(jid)
	for m.logFailure(err); err != nil && m.ctx.Err() == nil; err = m.store.CloseJob(jid) {
		time.Sleep(storeAgainAfter)
	}
}

// awaitStored waits until the store has all that an operator may have seen of a job, or of all for "".
func (m *master) awaitStored(jid string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, j := range slices.Collect(maps.Values(m.jobs)) {
		for (jid == "" || jid == j.JID) && j.unstored > 0 {
			m.stored.Wait()
		}
	}
}
