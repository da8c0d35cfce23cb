package cluster

import (
	"context"
	"strconv"

	"brine/internal/store"
)

func (n *Node) readOnNews() {
	for {
		select {
		case <-n.news:
			n.complain(n.catchUp())
		case <-n.ctx.Done():
			return
		}
	}
}

// catchUp reads the log to its end. Callers that wait together share the next pass.
func (n *Node) catchUp() error {
	asked := n.passes.Load()
	n.reading.Lock()
	defer n.reading.Unlock()
	if n.caught > asked {
		return nil
	}
	pass, contact := n.passes.Add(1), n.inContact()
	for {
		messages, more, err := n.store.Messages(contact, n.readTo.Load())
		if contact.Err() != nil {
			return context.Cause(contact)
		}
		if err == nil {
			err = n.takeAll(messages)
		}
		if err != nil {
			return err
		}
		if !more {
			n.caught = pass
			return nil
		}
	}
}

// takeAll takes each run of messages of one kind in one step.
func (n *Node) takeAll(messages []store.Message) error {
	for len(messages) > 0 {
		length := 1
		for length < len(messages) && messages[length].Kind == messages[0].Kind {
			length++
		}
		if err := n.take(messages[:length]); err != nil {
			return err
		}
		n.readTo.Store(messages[length-1].ID)
		messages = messages[length:]
	}
	return nil
}

func (n *Node) take(run []store.Message) error {
	switch run[0].Kind {
	case store.Mail:
		for _, mail := range run {
			n.takeMail(mail)
		}
	case store.KeyChanged:
		return tell(n.follower.KeysChanged, run, func(store.Message) bool { return true })
	case store.MinionChanged:
		return tell(n.follower.MinionsChanged, run, func(m store.Message) bool { return m.Sender != n.ID })
	case store.JobHandedOver:
		return tell(n.follower.JobsHandedOver, run, func(m store.Message) bool { return m.Recipient == n.ID })
	case store.MasterJoined:
		n.follower.MasterJoined()
	case store.MasterGone:
		return n.takeDepartures(run)
	}
	return nil
}

func tell(listener func(subjects []string) error, run []store.Message, concerns func(store.Message) bool) error {
	var subjects []string
	for _, m := range run {
		if concerns(m) {
			subjects = append(subjects, m.Subject)
		}
	}
	if subjects == nil {
		return nil
	}
	return listener(subjects)
}

func (n *Node) takeDepartures(run []store.Message) error {
	for _, m := range run {
		id, _ := strconv.ParseInt(m.Subject, 10, 64) // the database has written it
		if id == n.ID {
			n.end(store.ErrExpelled)
			return store.ErrExpelled
		}
		n.follower.MasterGone(id)
		n.questions.orphan(id)
	}
	return nil
}
