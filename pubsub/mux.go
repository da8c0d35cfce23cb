package pubsub

import (
	"fmt"

	"golang.org/x/sync/semaphore"

	"brine/internal/pack"
)

// Mux hands the messages of peers of type P to their handlers. The zero Mux takes replies only.
type Mux[P any] struct {
	notices map[string]func(P, []byte) error
	calls   map[string]func(P, []byte) (reply any, malformed error)
}

// OnNotice sets a handler that runs in the reading goroutine, so notices keep their order.
func OnNotice[P, Body any](m *Mux[P], notice Notice[Body], handle func(P, Body)) {
	if m.notices == nil {
		m.notices = map[string]func(P, []byte) error{}
	}
	m.notices[string(notice)] = func(peer P, data []byte) error {
		var body Body
		if err := pack.Unmarshal(data, &body); err != nil {
			return err
		}
		handle(peer, body)
		return nil
	}
}

// OnCall sets a handler that runs in a goroutine of its own. Its error reaches the peer as a Refusal.
func OnCall[P, Request, Reply any](m *Mux[P], call Call[Request, Reply], handle func(P, Request) (Reply, error)) {
	if m.calls == nil {
		m.calls = map[string]func(P, []byte) (any, error){}
	}
	m.calls[call.Kind] = func(peer P, data []byte) (any, error) {
		var request Request
		if len(data) > call.limit() {
			return nil, fmt.Errorf("it is larger than %d bytes", call.limit())
		}
		if err := pack.Unmarshal(data, &request); err != nil {
			return nil, err
		}
		reply, err := handle(peer, request)
		if err != nil {
			return Refusal(err.Error()), nil
		}
		return reply, nil
	}
}

// Serve reads a connection until it ends, and returns the reason. A malformed
// message ends it, and so does a handler that panics.
func (m *Mux[P]) Serve(c *Conn, peer P) (reason error) {
	defer c.contain(&reason)
	defer func() { c.stream.handOver()() }()
	underWay := semaphore.NewWeighted(MaxRequests)
	for {
		message, err := c.receive()
		if err != nil {
			return err
		}
		e, err := Message(message).open()
		switch {
		case err != nil:
		case e.kind == kindReply || e.kind == kindRefusal:
			if waiter := c.calls.remove(e.number); waiter != nil {
				waiter <- e
			}
		case e.number > 0:
			// A large request counts as several, which bounds a peer's memory too.
			weight := min(1+int64(len(message))/(MaxMessage/MaxRequests), MaxRequests)
			if err = underWay.Acquire(c.ctx, weight); err == nil {
				endTurn := c.stream.handOver()
				go func() {
					defer endTurn()
					defer underWay.Release(weight)
					m.answer(c, peer, e)
				}()
			}
		case m.notices[e.kind] != nil:
			err = m.notices[e.kind](peer, e.body)
		}
		if c.stream.handOver()(); err != nil {
			return c.Fail(err)
		}
	}
}

func (m *Mux[P]) answer(c *Conn, peer P, e envelope) {
	defer c.contain(new(error))
	if handle := m.calls[e.kind]; handle == nil {
		c.reply(e.number, Refusal(fmt.Sprintf("the request %.40q is not served here", e.kind)))
	} else if reply, err := handle(peer, e.body); err != nil {
		_ = c.Fail(fmt.Errorf("malformed %s: %w", e.kind, err))
	} else {
		c.reply(e.number, reply)
	}
}

func (c *Conn) reply(number uint64, body any) {
	kind := kindReply
	switch body := body.(type) {
	case Refusal:
		kind = kindRefusal
	case Piece:
		defer giveBack((*[]byte)(&body))
	}
	message := borrow()
	defer giveBack(message)
	if *message = encode(*message, kind, number, body); len(*message) > MaxMessage {
		c.reply(number, Refusal(fmt.Sprintf("the answer is larger than %d MiB, the limit of one message", MaxMessage>>20)))
		return
	}
	_ = c.Send(*message) // a failure ends the connection, which Serve reports
}

func (c *Conn) contain(reason *error) {
	if caught := recover(); caught != nil {
		*reason = c.Fail(fmt.Errorf("a message crashed its handler, which is a fault in Brine: %v", caught))
	}
}
