package master

import (
	"context"

	"brine/internal/control"
	"brine/pubsub"
)

// lifetime ends when nobody waits for the operator's requests any more.
func (o *operator) lifetime() context.Context {
	if o.conn == nil { // the master acts by itself
		return o.ctx
	}
	return o.conn.Context()
}

// gather publishes a job, and returns how it has ended on each target, sorted by id and with secrets masked.
// If ctx ends first, it returns the results so far with the error.
func (o *operator) gather(ctx context.Context, request control.Publication) ([]control.Event, error) {
	ended, open, done := map[string]pubsub.Result{}, 0, make(chan struct{})
	count := func(change int) {
		if open += change; open == 0 {
			close(done)
		}
	}
	w := &watcher{
		jobs:    map[*job]bool{},
		started: func(start control.Start) { count(len(start.Targets[pubsub.Sent]) + len(start.Targets[pubsub.Queued])) },
		event: func(event control.Event) {
			if status := event.Result.Status; status != "" && !status.Open() {
				ended[event.Minion] = event.Result
				count(-1)
			}
		},
	}
	receipt, err := o.publish(o.caller, request, w)
	if receipt.JID == "" {
		return nil, err
	}
	select {
	case <-done:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	o.unwatch(w)
	results, j := make([]control.Event, len(receipt.Minions)), &job{pending: pending{Job: request.Job}}
	for i, id := range receipt.Minions {
		results[i] = control.Event{Minion: id, Result: pubsub.Result{JID: receipt.JID, Status: pubsub.NotConnected, Code: 1}}
		if result, found := ended[id]; found {
			for _, mn := range o.lookUp([]string{id}) {
				results[i].Result = o.forStoring(mn, j, result).Result
			}
		}
	}
	return results, err
}
