package master

import (
	"context"

	"brine/internal/event"
	"brine/internal/master/cluster"
)

const (
	audienceChanged cluster.Letter[bool]        = "audience"
	eventFired      cluster.Letter[event.Event] = "event"
)

// eventRelay sends this master's events on while another has an audience. They never
// reach that one's reactor, so each event has its reactions once: where it was fired.
// Only the reader of the log uses it.
type eventRelay struct {
	audiences map[int64]bool
	stop      func()
}

func (c *clustered) serveEvents() {
	bus := &c.master.events
	c.events.audiences = map[int64]bool{}
	bus.OnAudience(func(present bool) { audienceChanged.Send(c.node, cluster.Address{}, present) })
	cluster.On(c.node, audienceChanged, c.setAudience)
	cluster.On(c.node, eventFired, func(_ int64, e event.Event) { bus.Show(e) })
}

func (c *clustered) setAudience(master int64, present bool) {
	r := &c.events
	if delete(r.audiences, master); present {
		r.audiences[master] = true
	}
	switch wanted := len(r.audiences) > 0; {
	case wanted && r.stop == nil:
		ctx, cancel := context.WithCancel(c.master.ctx)
		r.stop = cancel
		go c.relayEvents(ctx, c.master.events.ListenSteadily(func(string) bool { return true }))
	case !wanted && r.stop != nil:
		r.stop()
		r.stop = nil
	}
}

func (c *clustered) relayEvents(ctx context.Context, listener *event.Listener) {
	defer listener.Close()
	for ctx.Err() == nil {
		if e, err := listener.Next(ctx); err == nil {
			eventFired.Offer(c.node, cluster.Address{}, e)
		}
	}
}
