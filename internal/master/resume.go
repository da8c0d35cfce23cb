package master

import (
	"cmp"
	"time"

	"brine/internal/pack"
	"brine/internal/store"
	"brine/pubsub"
)

// resumeTime is how long after a restart the minions of open jobs have to come back.
const resumeTime = 30 * time.Second

// staleAfter is the age at which a job that was not queued is no longer started after a restart.
const staleAfter = time.Minute

func (m *master) unseal(jid string, sealed []byte) (p pending, err error) {
	data, err := m.sealer.Open(jid, sealed)
	if err == nil {
		err = pack.Unmarshal(data, &p)
	}
	return p, err
}

// resume takes up a job that had open targets when its master stopped.
func (m *master) resume(record *store.Job) error {
	results, err := m.store.Results(record)
	if err != nil {
		return err
	}
	j := &job{started: record.Started, deliveries: map[string]*delivery{}, unstored: 1}
	if j.pending, err = m.unseal(record.JID, record.Pending); err != nil {
		m.log.Warn("an open job was encrypted for another key of the master's, and waits", "jid", record.JID)
		if time.Since(record.Started) > 30*24*time.Hour {
			return m.store.CloseJob(record.JID)
		}
		return nil
	}
	j.message = j.encode(false)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.jobs[j.JID] = j
	for _, result := range results {
		if result.Status.Open() {
			m.resumeDelivery(j, result)
		}
	}
	m.wrote(j)
	return nil
}

func (m *master) resumeDelivery(j *job, result store.Result) {
	mn := m.minionOf(result.Minion)
	// Nobody watches a batch's window any more, and an old command must not start long after it was given.
	mayStart := !j.Batched && (time.Now().Before(j.Expires) || j.Expires.IsZero() && time.Since(j.started) < staleAfter)
	d := &delivery{job: j, minion: cmp.Or(mn, &minion{id: result.Minion}), probe: result.Status == pubsub.Running || !mayStart}
	j.deliveries[result.Minion] = d
	d.begin(result.Status)
	switch {
	case mn == nil, d.probe && d.status == pubsub.Queued:
		m.giveUp(d)
	case mn.session != nil:
		m.send(d)
	case d.probe || j.Expires.IsZero():
		m.setDeadline(d, time.Now().Add(resumeTime))
	default:
		m.setDeadline(d, j.Expires)
	}
}
