package master

import (
	"context"
	"errors"
	"time"

	"brine/pubsub"
)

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
	if old := mn.session; old != nil {
		m.log.Warn("a new session replaces a minion's old one; if this goes on, two hosts share a key", "minion", mn.id, "old", old.conn.Address(), "new", p.conn.Address())
		_ = old.conn.Fail(errors.New("another session has begun"))
	}
	p.jobs, mn.session, mn.seen = jobs, p, true
	m.log.Info("a minion has connected", "minion", mn.id, "address", p.conn.Address())
	m.redeliver(mn)
	return p
}

// leaving ends a session for new jobs. The connection stays, for the results of running ones.
func (m *master) leaving(p *peer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if mn := p.minion.Load(); mn != nil && mn.session == p {
		mn.session = nil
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
	if mn := p.minion.Load(); mn != nil && (mn.session == p || mn.session == nil) {
		mn.session = nil
		m.awaitReturn(mn)
	}
}

// returnTime is how long a minion that has lost its connection takes at most to try again.
const returnTime = 5 * time.Second

// expected says whether a minion without a session is about to have one: it is
// in the middle of connecting, or the master has only just started. The caller holds mu.
func (m *master) expected(mn *minion) bool {
	return !mn.seen && time.Since(m.started) < returnTime ||
		m.countPeers(mn, func(p *peer) bool { return p.hello.Daemon && p.jobs == nil }) > 0
}
