package pubsub

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"brine/internal/pack"
)

// Call is a kind of request, with its reply.
type Call[Request, Reply any] struct {
	Kind  string
	Large bool // the request may exceed MaxRequest
}

// Refusal is the error with which a peer answered. The connection is still good.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// calls are the requests that wait for their replies.
type calls struct {
	mu      sync.Mutex
	last    uint64
	waiting map[uint64]chan envelope
}

func (c *calls) add() (uint64, chan envelope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting == nil {
		c.waiting = map[uint64]chan envelope{}
	}
	c.last++
	c.waiting[c.last] = make(chan envelope, 1)
	return c.last, c.waiting[c.last]
}

func (c *calls) remove(number uint64) chan envelope {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiter := c.waiting[number]
	delete(c.waiting, number)
	return waiter
}

// Ask sends a request and waits for the reply. A Mux must be serving the connection.
func (call Call[Request, Reply]) Ask(ctx context.Context, c *Conn, request Request) (reply Reply, err error) {
	number, answered := c.calls.add()
	defer c.calls.remove(number)
	message := encode(nil, call.Kind, number, request)
	if limit := call.limit(); len(message) > limit {
		return reply, Refusal(fmt.Sprintf("the %s is larger than %d MiB, the limit of one message", call.Kind, limit>>20))
	}
	if err := c.Send(message); err != nil {
		return reply, err
	}
	var answer envelope
	select {
	case answer = <-answered:
	case <-ctx.Done():
		return reply, context.Cause(ctx)
	case <-c.ctx.Done():
		if len(answered) == 0 {
			return reply, context.Cause(c.ctx)
		}
		answer = <-answered
	}
	if answer.kind == kindRefusal {
		var refusal Refusal
		err = pack.Unmarshal(answer.body, &refusal)
		return reply, cmp.Or[error](err, refusal)
	}
	if piece, ok := any(&reply).(*Piece); ok {
		*piece, err = pack.Value(answer.body).Bytes()
		return reply, err
	}
	return reply, pack.Unmarshal(answer.body, &reply)
}

func (call Call[Request, Reply]) limit() int {
	if call.Large {
		return MaxMessage
	}
	return MaxRequest
}
