package cluster

import (
	"encoding/binary"
	"errors"

	"brine/internal/pack"
	"brine/internal/store"
)

// Address says who gets a letter. The zero Address is every other master.
// Letters to one Address keep their order.
type Address struct {
	Master int64
	JID    string // the master that follows this job, or this one if none does
}

// Letter is a kind of letter. One that is sent arrives once, unless its sender or its recipient dies.
type Letter[Body any] string

// letter is one as it travels.
type letter struct {
	kind     string
	question uint64 // that it is, or answers; else 0
	body     []byte
}

// Send queues a letter and returns at once.
func (kind Letter[Body]) Send(n *Node, to Address, body Body) {
	n.outbox.add(to, letter{kind: string(kind), body: pack.Marshal(nil, body)})
}

// Offer is Send for news that may be dropped while too much waits for the database.
func (kind Letter[Body]) Offer(n *Node, to Address, body Body) {
	if n.outbox.size.Load() < maxOffered {
		kind.Send(n, to, body)
	}
}

// On sets the handler of a kind of letter. It runs as a Follower's methods do.
func On[Body any](n *Node, kind Letter[Body], handle func(from int64, body Body)) {
	n.handlers[string(kind)] = func(from int64, l letter) error {
		var body Body
		err := pack.Unmarshal(l.body, &body)
		if err == nil {
			handle(from, body)
		}
		return err
	}
}

// letterHead is the size of the question's number and of the lengths of the kind and the body.
const letterHead = 8 + 1 + 4

func (l letter) appendTo(mail []byte) []byte {
	mail = append(binary.BigEndian.AppendUint64(mail, l.question), byte(len(l.kind)))
	return append(append(binary.BigEndian.AppendUint32(mail, uint32(len(l.body))), l.kind...), l.body...)
}

var errTorn = errors.New("a letter is cut off")

func cutLetter(mail []byte) (l letter, rest []byte, err error) {
	if len(mail) < letterHead {
		return l, nil, errTorn
	}
	kindEnd := letterHead + int(mail[8])
	end := kindEnd + int(binary.BigEndian.Uint32(mail[9:]))
	if len(mail) < end {
		return l, nil, errTorn
	}
	return letter{string(mail[letterHead:kindEnd]), binary.BigEndian.Uint64(mail), mail[kindEnd:end]}, mail[end:], nil
}

// takeMail passes over kinds of letters that only a later release knows.
func (n *Node) takeMail(m store.Message) {
	if m.Sender == n.ID {
		n.questions.posted(m.Number, m.Recipient)
	}
	if m.Sealed == nil {
		return
	}
	mail, err := n.sealer.Open(postmark(m.Sender, m.Number), m.Sealed)
	for len(mail) > 0 {
		l, rest, cutErr := cutLetter(mail)
		if mail, err = rest, errors.Join(err, cutErr); n.handlers[l.kind] != nil {
			err = errors.Join(err, n.handlers[l.kind](m.Sender, l))
		}
	}
	if err != nil {
		n.log.Error("cannot read what another master has sent: "+err.Error(), "master", m.Sender)
	}
}
