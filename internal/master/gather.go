package master

import (
	"context"
	"sync"
	"time"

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

// gather is follow with secrets masked.
func (o *operator) gather(ctx context.Context, request control.Publication) ([]control.Event, error) {
	results, err := o.follow(ctx, request, 0)
	j := &job{pending: pending{Job: request.Job}}
	for i, e := range results {
		if e.Result.Status == pubsub.NotConnected {
			continue
		}
		results[i].Result = pubsub.Result{JID: e.Result.JID, Status: pubsub.NotConnected, Code: 1}
		for _, mn := range o.lookUp([]string{e.Minion}) {
			results[i].Result = o.forStoring(mn, j, e.Result).Result
		}
	}
	return results, err
}

// follow publishes a job, and returns how it has ended on each target, sorted by id. If ctx ends first, it
// returns the results so far with the error. With patience, it waits no longer than that for minions that say nothing.
func (o *operator) follow(ctx context.Context, request control.Publication, patience time.Duration) ([]control.Event, error) {
	p := &progress{open: map[string]pubsub.Status{}, ended: map[string]pubsub.Result{}, done: make(chan struct{})}
	w := &watcher{jobs: map[*job]bool{}, started: p.start, event: p.note}
	receipt, err := o.publish(o.caller, request, w)
	if receipt.JID == "" {
		return nil, err
	}
	err = p.await(ctx, patience)
	o.unwatch(w)
	p.mu.Lock()
	defer p.mu.Unlock()
	results := make([]control.Event, len(receipt.Minions))
	for i, id := range receipt.Minions {
		result, found := p.ended[id]
		if !found {
			result = pubsub.Result{JID: receipt.JID, Status: pubsub.NotConnected, Code: 1}
		}
		results[i] = control.Event{Minion: id, Result: result}
	}
	return results, err
}

// progress is where a job stands, for one who waits for its end.
type progress struct {
	mu       sync.Mutex
	open     map[string]pubsub.Status
	ended    map[string]pubsub.Result
	lastSent time.Time // by a change of status, as in a batch
	done     chan struct{}
}

func (p *progress) start(start control.Start) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, status := range []pubsub.Status{pubsub.Sent, pubsub.Queued} {
		for _, id := range start.Targets[status] {
			p.open[id] = status
		}
	}
	if len(p.open) == 0 {
		close(p.done)
	}
}

func (p *progress) note(event control.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch status := event.Result.Status; {
	case status == "" || p.open[event.Minion] == "":
	case status.Open():
		if p.open[event.Minion] = status; status == pubsub.Sent {
			p.lastSent = time.Now()
		}
	default:
		p.ended[event.Minion] = event.Result
		if delete(p.open, event.Minion); len(p.open) == 0 {
			close(p.done)
		}
	}
}

func (p *progress) await(ctx context.Context, patience time.Duration) error {
	for {
		var check <-chan time.Time
		if patience > 0 {
			check = time.After(max(patience, alarmGrain))
		}
		select {
		case <-p.done:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-check:
			if p.silentFor(patience) {
				return nil
			}
		}
	}
}

// silentFor says that no open target has acknowledged the job, and that none has been sent it for a while.
func (p *progress) silentFor(patience time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, status := range p.open {
		if status != pubsub.Sent {
			return false
		}
	}
	return time.Since(p.lastSent) >= patience
}
