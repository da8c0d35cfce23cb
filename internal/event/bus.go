package event

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Bus passes events to listeners. The zero Bus is ready, and costs nothing while nobody listens.
type Bus struct {
	changing  sync.Mutex
	listeners atomic.Pointer[[]*Listener]
	offering  sync.Mutex
	audience  func(present bool) // guarded by changing
}

func (b *Bus) current() []*Listener {
	if listeners := b.listeners.Load(); listeners != nil {
		return *listeners
	}
	return nil
}

// Idle says that nobody listens.
func (b *Bus) Idle() bool { return len(b.current()) == 0 }

// Wants says whether anybody listens for a tag, and so whether its event is worth making.
func (b *Bus) Wants(tag string) bool {
	return slices.ContainsFunc(b.current(), func(l *Listener) bool { return l.wants(tag) })
}

// Fire passes an event on, and never waits.
func (b *Bus) Fire(e Event) {
	for _, l := range b.current() {
		if l.wants(e.Tag) {
			l.add(e)
		}
	}
}

// Show is Fire for an event of another master's. It goes to the audience alone.
func (b *Bus) Show(e Event) {
	for _, l := range b.current() {
		if l.isAudience() && l.wants(e.Tag) {
			l.add(e)
		}
	}
}

// isAudience is false for what acts on events or counts them, which one master must do for each.
func (l *Listener) isAudience() bool { return !l.steady && l.tap == nil }

// OnAudience sets who is told, whenever a listener comes or goes, whether there is an audience. It must not block.
func (b *Bus) OnAudience(tell func(present bool)) {
	b.changing.Lock()
	defer b.changing.Unlock()
	b.audience = tell
}

// RepeatAudience tells that again.
func (b *Bus) RepeatAudience() {
	b.changing.Lock()
	defer b.changing.Unlock()
	b.tellOfAudience()
}

func (b *Bus) tellOfAudience() {
	if b.audience != nil {
		b.audience(slices.ContainsFunc(b.current(), (*Listener).isAudience))
	}
}

// Offer is for an event from outside. It calls fire once each steady listener for
// the tag is less than half full, which keeps the other half for the master's own events.
func (b *Bus) Offer(ctx context.Context, tag string, fire func()) error {
	if !b.Wants(tag) {
		return nil
	}
	b.offering.Lock()
	defer b.offering.Unlock()
	for _, l := range b.current() {
		if l.steady && l.wants(tag) {
			if err := l.awaitRoom(ctx); err != nil {
				return err
			}
		}
	}
	fire()
	return nil
}

// Listen returns a listener for the tags that pass a test. If it falls too far behind, it is dropped.
func (b *Bus) Listen(wants func(tag string) bool) *Listener { return b.attach(&Listener{wants: wants}) }

// ListenSteadily returns a listener that is never dropped, and that Offer waits for.
func (b *Bus) ListenSteadily(wants func(tag string) bool) *Listener {
	return b.attach(&Listener{wants: wants, steady: true})
}

// Tap has Fire itself call take, which must be quick. With no queue between them, it misses nothing.
func (b *Bus) Tap(wants func(tag string) bool, take func(Event)) {
	b.attach(&Listener{wants: wants, steady: true, tap: take})
}

// Waiting counts the events that listeners have yet to read.
func (b *Bus) Waiting() (count int) {
	for _, l := range b.current() {
		l.mu.Lock()
		count += len(l.waiting)
		l.mu.Unlock()
	}
	return count
}

func (b *Bus) attach(l *Listener) *Listener {
	l.bus, l.added, l.taken = b, make(chan struct{}, 1), make(chan struct{}, 1)
	b.changing.Lock()
	defer b.changing.Unlock()
	b.listeners.Store(new(append(slices.Clone(b.current()), l)))
	b.tellOfAudience()
	return l
}

func (b *Bus) detach(l *Listener) {
	b.changing.Lock()
	defer b.changing.Unlock()
	b.listeners.Store(new(slices.DeleteFunc(slices.Clone(b.current()), func(other *Listener) bool { return other == l })))
	b.tellOfAudience()
}
