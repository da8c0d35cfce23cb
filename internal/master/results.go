package master

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"brine/internal/control"
	"brine/internal/store"
	"brine/pubsub"
)

// openDelivery returns a job's delivery to a minion, if the minion may speak of it. The caller holds mu.
func (m *master) openDelivery(mn *minion, jid string) *delivery {
	if j := m.jobs[jid]; j != nil && mn != nil {
		if d := j.deliveries[mn.id]; d != nil && d.minion == mn && d.status.Open() && !d.held {
			return d
		}
	}
	return nil
}

func (m *master) takeReport(mn *minion, report pubsub.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	d := m.openDelivery(mn, report.JID)
	if d == nil || len(report.Output) > pubsub.MaxRequest {
		return
	}
	// Only the end of a session sets a deadline again, so without one it stays.
	if d.probe = true; mn.session != nil {
		d.deadline = time.Time{}
	}
	m.advance(d, pubsub.Running)
	if d.job.Progress && report.Step != "" || d.job.Follow && len(report.Output) > 0 {
		report.Step = fmt.Sprintf("%.200s", report.Step)
		d.job.tell(control.Event{Minion: mn.id, Report: report})
	}
}

func (m *master) storeStart(mn *minion, jid string) (pubsub.Nothing, error) {
	m.takeReport(mn, pubsub.Report{JID: jid})
	m.mu.Lock()
	open := m.openDelivery(mn, jid) != nil
	m.mu.Unlock()
	if !open {
		return pubsub.Nothing{}, errors.New("the master has given the job up")
	}
	return pubsub.Nothing{}, m.store.SetResults(store.Result{Minion: mn.id, Result: pubsub.Result{JID: jid, Status: pubsub.Running}})
}

// takeResult shows a result at once, and answers when it is stored.
func (m *master) takeResult(mn *minion, result pubsub.Result) (known bool, err error) {
	if !slices.Contains([]pubsub.Status{pubsub.Returned, pubsub.Declined, pubsub.Lost}, result.Status) || len(result.Outputter) > 50 {
		return false, errors.New("that is not a result")
	}
	if err := pubsub.CheckResult(result.Value); err != nil {
		return false, fmt.Errorf("that is not a result: %w", err)
	}
	m.mu.Lock()
	d := m.openDelivery(mn, result.JID)
	if d == nil {
		j := m.jobs[result.JID]
		m.mu.Unlock()
		return m.takeLateResult(mn, j, result)
	}
	d.job.unstored++
	shown := result
	shown.Secrets = nil
	d.job.tell(control.Event{Minion: mn.id, Result: shown})
	m.finish(d, result)
	lull := m.lullFor(d.job)
	m.mu.Unlock()

	m.announceResult(mn, d.job, result, nil)
	if lull != nil {
		<-lull
	}
	masked := m.forStoring(mn, d.job, result)
	return true, m.persist(d.job, func() error { return m.store.SetResults(masked) })
}

// takeLateResult stores what a minion returns after the master had given up on it.
func (m *master) takeLateResult(mn *minion, j *job, result pubsub.Result) (known bool, err error) {
	record, err := m.store.Job(result.JID)
	if record == nil || !slices.Contains(record.Targets[pubsub.Sent], mn.id) && !slices.Contains(record.Targets[pubsub.Queued], mn.id) {
		return false, err
	}
	if j == nil {
		j = &job{}
		j.pending, _ = m.unseal(result.JID, record.Pending) // a closed job has none
	}
	m.announceLate(mn, record, j.Job, result)
	return true, m.store.SetResults(m.forStoring(mn, j, result))
}
