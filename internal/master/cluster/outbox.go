package cluster

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"brine/internal/store"
)

const (
	fullMail   = 4 << 20  // bytes after which letters go into another row, and rows into another transaction
	maxOffered = 64 << 20 // bytes that wait, after which news is dropped
)

// A transaction costs as much as hundreds of letters. So the more letters it has taken, the longer the next gathers them.
const (
	lingerEach = 500 * time.Microsecond
	maxLinger  = 25 * time.Millisecond
)

// outbox gathers letters into one row for each address, while the rows before them are written.
type outbox struct {
	filled chan struct{}
	size   atomic.Int64

	mu     sync.Mutex
	number int64
	mail   []*mail
	open   map[Address]*mail
}

type mail struct {
	to      Address
	number  int64
	letters []byte
	count   int
}

// add returns the number of the mail that takes the letter.
func (o *outbox) add(to Address, l letter) int64 {
	defer signal(o.filled)
	o.mu.Lock()
	defer o.mu.Unlock()
	m := o.open[to]
	if m == nil || len(m.letters) >= fullMail {
		if o.number++; o.open == nil {
			o.open = map[Address]*mail{}
		}
		m = &mail{to: to, number: o.number}
		o.mail, o.open[to] = append(o.mail, m), m
	}
	before := len(m.letters)
	m.letters, m.count = l.appendTo(m.letters), m.count+1
	o.size.Add(int64(len(m.letters) - before))
	return m.number
}

func (o *outbox) take() []*mail {
	o.mu.Lock()
	defer o.mu.Unlock()
	taken := o.mail
	o.mail, o.open = nil, nil
	return taken
}

// postmark binds sealed mail to its place in the log.
func postmark(sender, number int64) string { return fmt.Sprint("mail ", sender, " ", number) }

func (n *Node) sendMail() {
	for {
		select {
		case <-n.outbox.filled:
		case <-n.ctx.Done():
			return
		}
		var rows []store.Message
		size, count, taken := 0, 0, n.outbox.take()
		for i, m := range taken {
			rows = append(rows, store.Message{Number: m.number, Recipient: m.to.Master, Subject: m.to.JID, Sealed: n.sealer.Seal(postmark(n.ID, m.number), m.letters)})
			if size, count = size+len(m.letters), count+m.count; size >= fullMail || i == len(taken)-1 {
				n.post(rows)
				n.outbox.size.Add(-int64(size))
				rows, size = nil, 0
			}
		}
		n.pause(min(time.Duration(count-1)*lingerEach, maxLinger))
	}
}

// post outlasts a database that is down.
func (n *Node) post(rows []store.Message) {
	for complained := false; len(rows) > 0 && n.ctx.Err() == nil; complained = true {
		err := n.store.Post(rows...)
		if err == nil {
			return
		}
		if errors.Is(err, store.ErrExpelled) {
			n.end(err)
		}
		if !complained {
			n.complain(err)
		}
		n.pause(retryAfter)
	}
}
