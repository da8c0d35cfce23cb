package event

import (
	"context"
	"fmt"
	"sync"
)

// MaxWaiting is how many bytes of events may wait for one listener.
const MaxWaiting = 64 << 20

// ErrTooSlow says that a listener has missed events. Only a steady one gets more.
var ErrTooSlow = fmt.Errorf("events were missed, because %d MiB of them were waiting to be read", MaxWaiting>>20)

// Listener holds the events that one goroutine has yet to read.
type Listener struct {
	bus          *Bus
	wants        func(tag string) bool
	steady       bool
	tap          func(Event) // if set, nothing waits
	added, taken chan struct{}

	mu      sync.Mutex
	waiting []Event
	size    int
	missed  bool
}

// Close stops listening.
func (l *Listener) Close() { l.bus.detach(l) }

func (l *Listener) add(e Event) {
	if l.tap != nil {
		l.tap(e)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	defer signal(l.added)
	if l.size+e.size() <= MaxWaiting {
		l.waiting, l.size = append(l.waiting, e), l.size+e.size()
	} else if l.missed = true; !l.steady {
		l.waiting = nil
		l.Close()
	}
}

// Next waits for an event.
func (l *Listener) Next(ctx context.Context) (Event, error) {
	for {
		if e, found, err := l.take(); found || err != nil {
			return e, err
		}
		if err := await(ctx, l.added); err != nil {
			return Event{}, err
		}
	}
}

func (l *Listener) take() (e Event, found bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.missed {
		l.missed = !l.steady
		return e, false, ErrTooSlow
	}
	if len(l.waiting) == 0 {
		l.waiting = nil
		return e, false, nil
	}
	e, l.waiting[0] = l.waiting[0], Event{}
	l.waiting, l.size = l.waiting[1:], l.size-e.size()
	signal(l.taken)
	return e, true, nil
}

func (l *Listener) awaitRoom(ctx context.Context) (err error) {
	for err == nil && l.halfFull() {
		err = await(ctx, l.taken)
	}
	return err
}

func (l *Listener) halfFull() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.size >= MaxWaiting/2
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func await(ctx context.Context, c chan struct{}) error {
	select {
	case <-c:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
