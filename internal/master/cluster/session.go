package cluster

import (
	"context"
	"errors"
	"time"

	"brine/internal/store"
)

const (
	beat       = time.Second
	retryAfter = 200 * time.Millisecond
	// grace is how long a master may be without a session, as all are when the database restarts.
	grace = 5 * time.Second
	// cutOffAfter is how long a master goes on with what it knows of keys and jobs.
	cutOffAfter = 30 * time.Second
)

func (n *Node) inContact() context.Context { return *n.contact.Load() }

func (n *Node) makeContact() (lose context.CancelCauseFunc) {
	contact, lose := context.WithCancelCause(n.ctx)
	n.contact.Store(&contact)
	return lose
}

func (n *Node) keepSession(session *store.Session, lose context.CancelCauseFunc) {
	for {
		err := n.listen(session)
		lose(err)
		if session.Close(); n.ctx.Err() != nil {
			return
		}
		n.log.Error("no job can start until the database is back: " + err.Error())
		if session = n.reopen(); session == nil {
			return
		}
		lose = n.makeContact()
		n.log.Warn("the database is back")
	}
}

// listen has the log read at each notification, and at each beat for what was missed.
func (n *Node) listen(session *store.Session) (err error) {
	for due := time.Now().Add(beat); err == nil && n.ctx.Err() == nil; {
		signal(n.news)
		if err = session.Await(due); err == nil && !time.Now().Before(due) {
			due, err = time.Now().Add(beat), session.Ping()
		}
	}
	return err
}

// reopen returns nil if the node ends first.
func (n *Node) reopen() *store.Session {
	defer time.AfterFunc(cutOffAfter, func() {
		n.reading.Lock()
		defer n.reading.Unlock()
		if n.follower != nil {
			n.follower.CutOff()
		}
	}).Stop()
	for n.pause(retryAfter) {
		session, err := n.store.OpenSession(n.ctx, n.readTo.Load())
		if err == nil {
			return session
		}
		if errors.Is(err, store.ErrExpelled) {
			n.end(err)
		}
	}
	return nil
}

// pause returns false once the node has ended.
func (n *Node) pause(length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-n.ctx.Done():
	}
	return n.ctx.Err() == nil
}

// tend expels the masters that stay absent, and lets go of the messages that this one has read.
func (n *Node) tend() {
	var absences map[int64]time.Duration
	var watched context.Context
	for marked := n.ID; n.pause(beat); {
		contact := n.inContact()
		if contact != watched {
			watched, absences = contact, nil
		}
		absences = n.expelAbsent(contact, absences)
		if readTo := n.readTo.Load(); readTo > marked && n.store.MarkRead(contact, readTo) == nil {
			marked = readTo
		}
	}
}

// expelAbsent counts beats and not time, because it may be this master that has slept.
func (n *Node) expelAbsent(contact context.Context, before map[int64]time.Duration) map[int64]time.Duration {
	absent, _ := n.store.Absent(contact) // without an answer, the count starts again
	now := map[int64]time.Duration{}
	for _, id := range absent {
		if now[id] = before[id] + beat; now[id] >= grace && id != n.ID {
			n.log.Warn("expelling a master that has lost the database; the oldest takes over its jobs", "master", id)
			n.complain(n.store.Expel(contact, id))
		}
	}
	return now
}

// complain is silent about a database that is out of reach, because keepSession says so once.
func (n *Node) complain(err error) {
	if err != nil && n.inContact().Err() == nil && !errors.Is(err, store.ErrUnreachable) {
		n.log.Error(err.Error())
	}
}
