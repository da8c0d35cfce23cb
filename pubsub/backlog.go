package pubsub

import (
	"errors"
	"sync"
)

// backlog holds the messages that wait for one peer. A goroutine writes them
// only while there are any, so that an idle peer costs no stack.
type backlog struct {
	mu       sync.Mutex
	messages []Message
	size     int
	limit    int
	draining bool
}

// ErrTooSlow says that a peer was dropped because it did not read.
var ErrTooSlow = errors.New("the peer does not read what it is sent")

// Post queues a message and returns at once. A peer that falls too far behind is dropped.
func (c *Conn) Post(message Message) {
	b := &c.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.size > b.limit {
		_ = c.Fail(ErrTooSlow)
	}
	if c.ctx.Err() != nil {
		b.messages = nil
		return
	}
	b.messages, b.size = append(b.messages, message), b.size+max(len(message), backlogEntry)
	if !b.draining {
		b.draining = true
		go c.drain()
	}
}

func (c *Conn) drain() {
	for {
		messages := c.backlog.take()
		if messages == nil || c.Send(messages...) != nil {
			return
		}
	}
}

func (b *backlog) take() []Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	messages := b.messages
	b.messages, b.size, b.draining = nil, 0, messages != nil
	return messages
}
