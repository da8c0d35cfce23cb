package cluster

import (
	"context"
	"errors"
	"sync"

	"brine/internal/pack"
)

// Question is a kind of letter to the master that follows a job, which says yes or no.
type Question[Body any] string

const answerKind = "answer"

type answer struct {
	Yes     bool
	Failure string
}

// questions are those that wait for their answers.
type questions struct {
	mu      sync.Mutex
	last    uint64
	waiting map[uint64]*question
	byMail  map[int64][]*question // until the log shows where their mail has gone
}

type question struct {
	recipient int64
	answered  chan answer // closed if the recipient has gone
}

// Ask waits for the answer. If the job changes hands meanwhile, it asks again.
func (kind Question[Body]) Ask(n *Node, jid string, body Body) (bool, error) {
	l := letter{kind: string(kind), body: pack.Marshal(nil, body)}
	for n.inContact().Err() == nil {
		select {
		case a, answered := <-n.ask(Address{JID: jid}, l):
			if a.Failure != "" {
				return false, errors.New(a.Failure)
			}
			if answered {
				return a.Yes, nil
			}
		case <-n.ctx.Done():
		}
	}
	return false, context.Cause(n.inContact())
}

func (n *Node) ask(to Address, l letter) <-chan answer {
	qs, q := &n.questions, &question{answered: make(chan answer, 1)}
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if qs.waiting == nil {
		qs.waiting, qs.byMail = map[uint64]*question{}, map[int64][]*question{}
	}
	qs.last++
	l.question, qs.waiting[qs.last] = qs.last, q
	number := n.outbox.add(to, l)
	qs.byMail[number] = append(qs.byMail[number], q)
	return q.answered
}

// OnQuestion sets a handler that runs in a goroutine of its own.
func OnQuestion[Body any](n *Node, kind Question[Body], handle func(Body) (bool, error)) {
	n.handlers[string(kind)] = func(from int64, l letter) error {
		go func() {
			var body Body
			var a answer
			err := pack.Unmarshal(l.body, &body)
			if err == nil {
				a.Yes, err = handle(body)
			}
			if err != nil {
				a.Failure = err.Error()
			}
			n.outbox.add(Address{Master: from}, letter{answerKind, l.question, pack.Marshal(nil, a)})
		}()
		return nil
	}
}

func (n *Node) takeAnswer(_ int64, l letter) error {
	var a answer
	if err := pack.Unmarshal(l.body, &a); err != nil {
		a.Failure = err.Error()
	}
	qs := &n.questions
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if q := qs.waiting[l.question]; q != nil {
		delete(qs.waiting, l.question)
		q.answered <- a
	}
	return nil
}

func (qs *questions) posted(mail, recipient int64) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.byMail[mail] {
		q.recipient = recipient
	}
	delete(qs.byMail, mail)
}

// orphan ends the wait of the questions that a master has left unanswered.
func (qs *questions) orphan(master int64) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for number, q := range qs.waiting {
		if q.recipient == master {
			delete(qs.waiting, number)
			close(q.answered)
		}
	}
}
