package master

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"brine/internal/logging"
	"brine/internal/store"
	"brine/keys"
	"brine/pubsub"
)

// Limits of connections.
const (
	maxGuests      = keys.MaxWaiting + 1000 // without an accepted key
	maxConnections = 64                     // of one minion: its daemon, and calls
)

// peer is a connection to the return port. It is a minion once its key is accepted.
type peer struct {
	master     *master
	conn       *pubsub.Conn
	greeted    atomic.Bool
	minion     atomic.Pointer[minion]
	keyChanged chan struct{}
	leaveLobby func()

	// Guarded by master.mu.
	hello pubsub.Hello
	guest bool
	topic string
	jobs  *pubsub.Conn
}

var peerMux = sync.OnceValue(func() *pubsub.Mux[*peer] {
	mux := &pubsub.Mux[*peer]{}
	pubsub.OnCall(mux, pubsub.SayHello, (*peer).greet)
	onAccepted(mux, pubsub.ReportGrains, (*master).takeGrains)
	onAccepted(mux, pubsub.GetPillar, (*master).servePillar)
	onAccepted(mux, pubsub.StatFiles, (*master).statFiles)
	onAccepted(mux, pubsub.ReadFile, (*master).readFile)
	onAccepted(mux, pubsub.ListFiles, (*master).listFiles)
	onAccepted(mux, pubsub.StartJob, func(m *master, mn *minion, jid string) (pubsub.Nothing, error) {
		return m.partners.deskFor(jid).storeStart(mn, jid)
	})
	onAccepted(mux, pubsub.ReturnResult, func(m *master, mn *minion, result pubsub.Result) (bool, error) {
		return m.partners.deskFor(result.JID).takeResult(mn, result)
	})
	onAccepted(mux, pubsub.Arrive, (*master).takeArrival)
	onAccepted(mux, pubsub.SendEvent, (*master).takeEvent)
	onAccepted(mux, pubsub.RecordRun, (*master).takeRun)
	onAccepted(mux, pubsub.ChangeMine, (*master).changeMine)
	onAccepted(mux, pubsub.ReadMine, (*master).serveMine)
	pubsub.OnNotice(mux, pubsub.Reported, func(p *peer, report pubsub.Report) {
		p.master.partners.deskFor(report.JID).takeReport(p.minion.Load(), report)
	})
	pubsub.OnNotice(mux, pubsub.Subscribed, func(p *peer, _ pubsub.Nothing) { p.master.subscribeInPlace(p) })
	pubsub.OnNotice(mux, pubsub.Leaving, func(p *peer, _ pubsub.Nothing) { p.master.leaving(p) })
	return mux
})

var errNotAccepted = errors.New("this key is not accepted")

// onAccepted serves a request for the minion that the connection's key proves, and for nobody else.
func onAccepted[Request, Reply any](mux *pubsub.Mux[*peer], call pubsub.Call[Request, Reply], handle func(*master, *minion, Request) (Reply, error)) {
	pubsub.OnCall(mux, call, func(p *peer, request Request) (reply Reply, err error) {
		mn := p.minion.Load()
		if mn == nil {
			return reply, errNotAccepted
		}
		p.master.log.Log(p.master.ctx, logging.Trace, "serving a request", "minion", mn.id, "kind", call.Kind)
		return handle(p.master, mn, request)
	})
}

func (m *master) servePeer(conn *pubsub.Conn) {
	p := &peer{master: m, conn: conn, guest: true, keyChanged: make(chan struct{}, 1)}
	p.leaveLobby = m.guests.Enter(maxGuests, conn.Close)
	defer p.leaveLobby()
	if m.ctx.Err() != nil {
		conn.Close()
	}
	time.AfterFunc(pubsub.FirstWord, func() {
		if !p.greeted.Load() {
			conn.Close()
		}
	})
	m.depart(p, peerMux().Serve(conn, p))
}

// greet answers once the peer's key is accepted, and tells it of each other state meanwhile.
func (p *peer) greet(hello pubsub.Hello) (welcome pubsub.Welcome, err error) {
	m := p.master
	if p.greeted.Swap(true) {
		return welcome, errors.New("this connection has said hello already")
	}
	defer func() {
		if err != nil {
			p.closeSoon()
		}
	}()
	if err := keys.CheckID(hello.ID); err != nil {
		return welcome, err
	}
	m.arrive(p, hello)
	state, err := m.offerKey(p, hello.ID)
	for told := keys.Accepted; err == nil; state = m.awaitKeyChange(p, hello.ID) {
		if state == keys.Accepted {
			if welcome, err = m.admit(p); !errors.Is(err, errNotAccepted) {
				m.announceAuth(p, hello.ID, state, err)
				return welcome, err
			}
			state, err = keys.Unaccepted, nil // the index has yet to see the file
		} else if state != told {
			told = state
			err = p.conn.Send(pubsub.KeyStatus.With(state))
			m.announceAuth(p, hello.ID, state, err)
		}
		if state == "" {
			return welcome, errNotAccepted
		}
	}
	return welcome, err
}

func (m *master) arrive(p *peer, hello pubsub.Hello) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.conn.Context().Err() != nil {
		return // it has departed already
	}
	if p.hello = hello; m.peers[hello.ID] == nil {
		m.peers[hello.ID] = map[*peer]bool{}
	}
	m.peers[hello.ID][p] = true
}

func (m *master) offerKey(p *peer, id string) (keys.State, error) {
	state, filed, err := m.keys.Offer(id, p.conn.Peer, func() keys.State {
		state, err := keys.Decide(m.config, id)
		m.logFailure(err)
		return state
	})
	switch {
	case errors.Is(err, store.ErrUnreachable): // the log says so once, and a stranger gets no detail
		return "", errors.New("this master cannot reach its database")
	case err != nil:
		m.log.Warn("cannot file a key: "+err.Error(), "minion", id)
	case filed && state == keys.Accepted:
		m.logFailure(m.store.Audit(store.Entry{At: time.Now(), Who: "the master's settings", Action: keyAction(state), Subject: id}))
	case filed && state == keys.Denied:
		m.log.Warn("denied a key, because the id has another", "minion", id, "address", p.conn.Address())
	case filed:
		m.log.Info("filed a key as "+state.Word(), "minion", id, "address", p.conn.Address())
	}
	return state, err
}

// awaitKeyChange returns the key's next state, or "" if it is deleted or the peer is gone.
func (m *master) awaitKeyChange(p *peer, id string) keys.State {
	select {
	case <-p.keyChanged:
		filed, err := m.keys.Filed(id)
		m.logFailure(err)
		return filed.Find(p.conn.Peer)
	case <-p.conn.Context().Done():
		return ""
	}
}

func (m *master) admit(p *peer) (pubsub.Welcome, error) {
	mn, topic, err := m.bind(p)
	if err != nil {
		return pubsub.Welcome{}, err
	}
	p.conn.Trust()
	welcome := pubsub.Welcome{PublishPort: m.config.Int("publish_port"), Topic: topic, Settings: m.settings}
	// While its pillar renders the record is locked, and the minion simply reports again.
	if mn.facts.TryLock() {
		defer mn.facts.Unlock()
		welcome.Grains = sha256.Sum256(mn.record.Reported)
	}
	return welcome, nil
}

func (m *master) bind(p *peer) (*minion, string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := context.Cause(p.conn.Context()); err != nil {
		return nil, "", err
	}
	mn := m.minionOf(p.hello.ID)
	if mn == nil || mn.key != p.conn.Peer {
		return nil, "", errNotAccepted
	}
	if m.countPeers(mn, func(other *peer) bool { return !other.guest }) >= maxConnections {
		return nil, "", fmt.Errorf("this minion has %d connections to the master, which is the limit", maxConnections)
	}
	if limit := m.config.Int("max_minions"); limit > 0 && p.hello.Daemon && mn.ownSession() == nil && m.countSessions() >= limit {
		return nil, "", fmt.Errorf("the master has %d minions, which is its max_minions", limit)
	}
	p.minion.Store(mn)
	if p.guest = false; mn.welcomed.IsZero() {
		mn.welcomed = time.Now()
	}
	if p.leaveLobby(); p.hello.Daemon {
		p.topic = m.partners.topicPrefix() + rand.Text()
		m.topics[p.topic] = p
	}
	return mn, p.topic, nil
}

// countPeers counts the connections with a minion's key that pass a test. The caller holds mu.
func (m *master) countPeers(mn *minion, test func(*peer) bool) (n int) {
	for p := range m.peers[mn.id] {
		if p.conn.Peer == mn.key && test(p) {
			n++
		}
	}
	return n
}

func (m *master) countSessions() int {
	n := len(m.topics)
	for _, mn := range m.minions {
		if mn.ownSession() != nil {
			n++
		}
	}
	return n
}

// dismiss tells a peer that its key is deleted, so that it does not offer it again at once.
func (p *peer) dismiss() {
	p.conn.Post(pubsub.KeyStatus.With(""))
	p.closeSoon()
}

// closeSoon leaves time for a last message to go out.
func (p *peer) closeSoon() { time.AfterFunc(100*time.Millisecond, p.conn.Close) }
