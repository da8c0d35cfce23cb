package pubsub

import (
	"context"
	"sync"

	"brine/keys"
)

// turns lets each key have one large message at a time, from its first
// megabyte until it is answered, however many connections the key has.
type turns struct {
	mu    sync.Mutex
	taken map[keys.Public]chan struct{} // closed when the turn ends
}

func (t *turns) take(ctx context.Context, key keys.Public) (end func(), err error) {
	for {
		ended, mine := t.claim(key)
		if mine {
			return func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.taken, key)
				close(ended)
			}, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (t *turns) claim(key keys.Public) (ended chan struct{}, mine bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ended, taken := t.taken[key]; taken {
		return ended, false
	}
	if t.taken == nil {
		t.taken = map[keys.Public]chan struct{}{}
	}
	t.taken[key] = make(chan struct{})
	return t.taken[key], true
}
