package master

import (
	"context"
	"errors"
	"slices"
	"time"

	"brine/pubsub"
)

// session is the way to a connected minion: a *peer, or a *farSession. Whoever uses it holds master.mu.
type session interface {
	post(j *job, probe bool)
	origin() (hello pubsub.Hello, address string)
}

// stage is how far a session has come.
type stage int

const (
	begun   stage = iota
	leaving       // it takes no more jobs, though results may follow
	ended
)

func (p *peer) post(j *job, probe bool)        { p.jobs.Post(j.messageFor(probe)) }
func (p *peer) origin() (pubsub.Hello, string) { return p.hello, p.conn.Address() }

// ownSession returns a minion's session with this master, or nil. The caller holds mu.
func (mn *minion) ownSession() *peer {
	own, _ := mn.session.(*peer)
	for i := 0; own == nil && i < len(mn.spare); i++ {
		own, _ = mn.spare[i].(*peer)
	}
	return own
}

// attach makes a session the one that takes a minion's jobs. The caller holds mu.
func (m *master) attach(mn *minion, s session) {
	if mn.session != nil {
		mn.spare = append(mn.spare, mn.session)
	}
	if mn.session, mn.seen, mn.due = s, true, (time.Time{}); mn.welcomed.IsZero() {
		mn.welcomed = time.Now()
	}
	m.redeliver(mn)
}

// detach is the reverse. News from two masters comes in either order, so the session before may be the live one.
func (m *master) detach(mn *minion, s session) {
	if mn.session != s {
		mn.spare = slices.DeleteFunc(mn.spare, func(other session) bool { return other == s })
		return
	}
	if mn.session = nil; len(mn.spare) > 0 {
		last := mn.spare[len(mn.spare)-1]
		m.detach(mn, last)
		m.attach(mn, last)
	}
}

// endSession follows a session whose connections are gone. The caller holds mu.
func (m *master) endSession(mn *minion, s session) {
	if m.detach(mn, s); mn.session == nil {
		m.awaitReturn(mn)
	}
}

// subscribeInPlace begins a session that has only one connection.
func (m *master) subscribeInPlace(p *peer) {
	m.mu.Lock()
	topic := p.topic
	m.mu.Unlock()
	if m.beginSession(topic, p.conn) == nil {
		p.closeSoon()
	}
}

// serveSubscriber joins a connection to the publish port with the one that was given its topic.
func (m *master) serveSubscriber(jobs *pubsub.Conn) {
	leaveLobby := m.guests.Enter(maxGuests, jobs.Close)
	topic, err := jobs.AwaitSubscription()
	leaveLobby()
	if err != nil {
		return
	}
	p := m.beginSession(topic, jobs)
	if p == nil {
		jobs.Close()
		return
	}
	// Nothing reads here, which saves a stack: the minion closes both connections, and a write finds a broken one.
	context.AfterFunc(jobs.Context(), func() { _ = p.conn.Fail(context.Cause(jobs.Context())) })
}

func (m *master) beginSession(topic string, jobs *pubsub.Conn) *peer {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.topics[topic]
	if p == nil || p.conn.Peer != jobs.Peer || p.minion.Load() == nil {
		return nil
	}
	delete(m.topics, topic)
	mn := p.minion.Load()
	old := mn.ownSession()
	p.jobs = jobs
	m.log.Info("a minion has connected", "minion", mn.id, "address", p.conn.Address())
	m.partners.tellOf(p, begun)
	if m.attach(mn, p); old != nil {
		m.log.Warn("a new session replaces a minion's old one; if this goes on, two hosts share a key", "minion", mn.id, "old", old.conn.Address(), "new", p.conn.Address())
		m.detach(mn, old)
		_ = old.conn.Fail(errors.New("another session has begun"))
	}
	return p
}

// leaving ends a session for new jobs. The connection stays, for the results of running ones.
func (m *master) leaving(p *peer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if mn := p.minion.Load(); mn != nil && mn.ownSession() == p {
		m.partners.tellOf(p, leaving)
		m.detach(mn, p)
	}
}

func (m *master) depart(p *peer, reason error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.topics, p.topic)
	if delete(m.peers[p.hello.ID], p); len(m.peers[p.hello.ID]) == 0 {
		delete(m.peers, p.hello.ID)
	}
	if p.jobs == nil {
		m.log.Debug("a connection has ended: "+reason.Error(), "address", p.conn.Address())
		return
	}
	p.jobs.Close()
	m.log.Info("a minion has disconnected: "+reason.Error(), "minion", p.hello.ID)
	m.partners.tellOf(p, ended)
	if mn := p.minion.Load(); mn != nil {
		m.endSession(mn, p)
	}
}

// returnTime is how long a minion that has lost its connection takes at most to try again.
const returnTime = 5 * time.Second

// expected says whether a minion without a session is about to have one: it is
// in the middle of connecting, or the master has only just started. The caller holds mu.
func (m *master) expected(mn *minion) bool {
	return !mn.seen && time.Since(m.started) < returnTime || time.Now().Before(mn.due) ||
		m.countPeers(mn, func(p *peer) bool { return p.hello.Daemon && p.jobs == nil }) > 0
}
