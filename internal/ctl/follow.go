package ctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"brine/internal/control"
	"brine/internal/program"
	"brine/pubsub"
)

// ErrNoMatch says that no job was sent.
var ErrNoMatch = errors.New("No minions matched the target. No command was sent, no jid was assigned.")

// An observer is shown a job as it goes.
type observer interface {
	started(*tally)
	// happened gets each event but final results, which go to ended.
	happened(control.Event)
	ended(minion string, result pubsub.Result) error
	// idle is called when nothing is waiting to be shown, and from time to time.
	idle() error
}

// tally is where a job stands for each of its minions.
type tally struct {
	jid      string
	statuses map[string]pubsub.Status
	open     map[string]bool // those that the operator still waits for
}

const idleInterval = 250 * time.Millisecond

// follow publishes a job, and returns once each minion has ended.
func (c *Client) follow(ctx context.Context, request control.Publication, o observer) error {
	request.Watch = true
	refused := make(chan error, 1)
	go func() {
		if receipt, err := c.Publish(ctx, request); err != nil || receipt.JID == "" {
			refused <- cmp.Or(err, ErrNoMatch)
		}
	}()
	var t *tally
	var err error
	heard, ticker := time.Now(), time.NewTicker(idleInterval)
	defer ticker.Stop()
	for err == nil && (t == nil || len(t.open) > 0) {
		select {
		case n := <-c.news:
			if n.start != nil {
				t, err = begin(*n.start, o)
			} else if t != nil {
				err = t.note(n.event, o)
			}
			if n.start != nil || n.event.Result.Status != "" {
				heard = time.Now()
			}
		case <-ticker.C:
			if t != nil && len(c.news) == 0 && time.Since(heard) > request.Timeout {
				err = t.giveUpOnSilent(o)
			}
		case err = <-refused:
		case <-ctx.Done():
			if c.standIn != nil {
				return errors.New("interrupted; where the job has started it goes on, and its result is lost")
			}
			return t.abandoned("interrupted")
		case <-c.lost():
			if len(c.news) == 0 {
				return t.abandoned("lost the master")
			}
		}
		if err == nil && len(c.news) == 0 {
			err = o.idle()
		}
	}
	if err == nil && len(t.statuses) == 0 {
		return ErrNoMatch
	}
	return err
}

func begin(start control.Start, o observer) (t *tally, err error) {
	t = &tally{jid: start.JID, statuses: map[string]pubsub.Status{}, open: map[string]bool{}}
	for status, minions := range start.Targets {
		for _, minion := range minions {
			t.statuses[minion], t.open[minion] = status, true
		}
	}
	o.started(t)
	for _, minion := range slices.Concat(start.Targets[pubsub.NotConnected], start.Parked) {
		err = cmp.Or(err, t.end(minion, pubsub.Result{Status: t.statuses[minion], Code: 1}, o))
	}
	return t, err
}

func (t *tally) note(event control.Event, o observer) error {
	status := event.Result.Status
	switch {
	case !t.open[event.Minion] || status != "" && event.Result.JID != t.jid:
	case status == Unmatched:
		delete(t.statuses, event.Minion)
		delete(t.open, event.Minion)
	case status != "" && !status.Open():
		return t.end(event.Minion, event.Result, o)
	default:
		t.statuses[event.Minion] = cmp.Or(status, t.statuses[event.Minion])
		o.happened(event)
	}
	return nil
}

func (t *tally) end(minion string, result pubsub.Result, o observer) error {
	t.statuses[minion] = result.Status
	delete(t.open, minion)
	return o.ended(minion, result)
}

// giveUpOnSilent ends the wait for minions that have not even said that they run the job.
func (t *tally) giveUpOnSilent(o observer) (err error) {
	for _, minion := range slices.Sorted(maps.Keys(t.open)) {
		if t.statuses[minion] == pubsub.Sent {
			err = cmp.Or(err, t.end(minion, pubsub.Result{Status: pubsub.Sent, Code: 1}, o))
		}
	}
	return err
}

func (t *tally) abandoned(why string) error {
	if t == nil {
		return fmt.Errorf("%s before the job had an id; '%s jobs.list_jobs' shows whether it was sent", why, program.Command("salt-run"))
	}
	return fmt.Errorf("%s; the job %s goes on where it has started.\n"+
		"  To see its results:  %[3]s jobs.lookup_jid %[2]s\n  To end it:           %[4]s '*' saltutil.kill_job %[2]s", why, t.jid, program.Command("salt-run"), program.Command("salt"))
}
