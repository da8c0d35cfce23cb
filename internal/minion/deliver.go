package minion

import (
	"errors"
	"strings"
	"sync"
	"time"

	"brine/internal/process"
	"brine/modules"
	"brine/pubsub"
)

const (
	// saveAfter is how long a result may wait for the master's word before it goes to disk.
	saveAfter  = 100 * time.Millisecond
	retryAfter = 5 * time.Second
)

// deliver offers a result to each session until a master has stored it. A
// durable one also outlives this process. It ends the job's share of intake.work.
func (d *daemon) deliver(result pubsub.Result, durable bool) {
	var settled sync.Once
	save := func() {
		settled.Do(func() {
			defer d.intake.work.Done()
			if !durable {
				return
			}
			if err := d.journal.save(result); err != nil {
				d.log.Error("a result waits in memory only: "+err.Error(), "jid", result.JID)
			}
		})
	}
	timer := time.AfterFunc(saveAfter, save)
	defer timer.Stop()
	if !d.offer(result, durable, save) {
		save()
		return
	}
	// From here on nothing is saved, and a save that is under way has ended.
	unsaved := false
	settled.Do(func() { unsaved = true })
	if durable {
		d.journal.forget(result.JID)
	}
	if unsaved {
		d.intake.work.Done()
	}
	d.intake.finish(result.JID)
}

// offer returns false if the daemon ends first.
func (d *daemon) offer(result pubsub.Result, durable bool, save func()) bool {
	for {
		var retry <-chan time.Time
		s, replaced := d.remote.current()
		if s != nil {
			known, err := pubsub.ReturnResult.Ask(d.life, s.requests, result)
			// A master that does not know the job may be standing in for the one that does.
			if err == nil && (known || !durable || len(d.dialer.masters) == 1 || d.journal.outdated(result.JID)) {
				return true
			}
			if _, refused := errors.AsType[pubsub.Refusal](err); refused {
				d.log.Warn("the master has not stored a result: "+err.Error(), "jid", result.JID)
				retry = time.After(retryAfter)
			}
		}
		save()
		select {
		case <-replaced:
		case <-retry:
		case <-d.life.Done():
			return false
		}
	}
}

// resume offers the results that an earlier run left, and reports the jobs that it was killed in.
func (d *daemon) resume() error {
	results, err := d.journal.left()
	for _, result := range results {
		d.intake.admit(result.JID)
		go d.deliver(result, true)
	}
	return err
}

// How long a stopping minion lets jobs go on. A state run or an upgrade of
// packages may be what stops it; its time is within the 90 seconds that systemd allows.
const (
	jobGrace      = 2 * time.Second
	stateRunGrace = 75 * time.Second
	lastGrace     = 2 * time.Second
)

func mayRestartMinion(f *modules.Func) bool {
	return runsStates(f) || strings.HasPrefix(f.Name, "pkg.")
}

// leave ends the running jobs, and waits until their results are safe.
func (d *daemon) leave() {
	d.intake.close()
	if s, _ := d.remote.current(); s != nil {
		s.requests.Post(pubsub.Leaving.With(pubsub.Nothing{}))
	}
	var longest time.Duration
	for _, j := range d.running.all() {
		var grace time.Duration
		if j.calls(mayRestartMinion) {
			grace = stateRunGrace
			d.log.Warn("waiting for a state run or the package manager to end before stopping; signal again to stop at once", "jid", j.JID)
		} else if j.writes() {
			grace = jobGrace
		}
		longest = max(longest, grace)
		defer time.AfterFunc(grace, func() { j.cancel(process.ErrLeaveRunning) }).Stop()
	}
	safe := make(chan struct{})
	go func() {
		d.intake.work.Wait()
		close(safe)
	}()
	select {
	case <-safe:
	case <-time.After(longest + lastGrace):
	}
}
