// Package master serves minions on two ports and operators on a Unix socket:
// it admits keys, resolves targets, follows each job to its end, and renders
// pillar. It may import minion (for its functions), store, cluster, control and all below them.
package master

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"syscall"
	"time"

	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/event"
	"brine/internal/master/acl"
	"brine/internal/pack"
	"brine/internal/store"
	"brine/internal/trees"
	"brine/keys"
	"brine/pubsub"
)

type master struct {
	ctx     context.Context
	config  *config.Config
	log     *slog.Logger
	started time.Time
	tree    *trees.Trees

	pair     *keys.Pair
	sealer   *keys.Sealer
	keys     *keys.Index
	store    *store.Store
	partners partners
	rules    *acl.Rules
	pillars  pillarBudget
	events   event.Bus
	own      identity
	survey   pillarSurvey
	guests   pubsub.Lobby // connections to either port that have not shown an accepted key
	settings pack.Value   // those that minions follow

	// mu guards who is connected and where each job stands.
	mu      sync.Mutex
	stored  sync.Cond // a job's writes have reached the store
	minions map[string]*minion
	peers   map[string]map[*peer]bool // by the id that they offered
	topics  map[string]*peer          // welcomed, and yet to subscribe
	jobs    map[string]*job
	lastJID string
}

// Serve runs a master until ctx ends. One that its partners have taken for dead, or that loses its database as it starts, starts afresh.
func Serve(ctx context.Context, c *config.Config, log *slog.Logger) error {
	for {
		life, end := context.WithCancelCause(ctx)
		err := serve(life, end, c, log)
		end(err)
		switch cause := context.Cause(life); {
		case !errors.Is(cause, store.ErrExpelled) && !errors.Is(cause, store.ErrUnreachable):
			return err
		case ctx.Err() == nil:
			log.Warn("starting afresh: " + cause.Error())
		default:
			return nil
		}
	}
}

func serve(ctx context.Context, end context.CancelCauseFunc, c *config.Config, log *slog.Logger) error {
	m := &master{
		ctx: ctx, config: c, log: log, settings: settingsForMinions(c),
		minions: map[string]*minion{}, peers: map[string]map[*peer]bool{}, topics: map[string]*peer{}, jobs: map[string]*job{},
	}
	m.stored.L, m.pillars.renders = &m.mu, make(chan struct{}, maxRenders)
	if err := m.configure(); err != nil {
		return err
	}
	err := m.awaitStore()
	if m.store == nil {
		return err
	}
	defer m.store.Close()
	m.started = time.Now()
	err = m.meetPartners(end)
	if m.partners != nil {
		defer m.partners.part()
	}
	if err != nil && ctx.Err() != nil {
		return nil // it was stopped, or expelled, as it started
	}
	if err != nil {
		return err
	}
	m.inheritFromSalt()
	if err := m.startServices(); err != nil {
		return err
	}
	return m.listen()
}

// awaitStore waits for a database that is out of reach, as it may be at boot. It sets no store if the master is stopped first.
func (m *master) awaitStore() (err error) {
	for complaint := ""; m.ctx.Err() == nil; time.Sleep(time.Second / 2) {
		if m.store, err = OpenStore(m.config); !errors.Is(err, store.ErrUnreachable) {
			return err
		}
		if complaint != err.Error() {
			complaint = err.Error()
			m.log.Error("waiting for the database: " + complaint)
		}
	}
	return nil
}

func (m *master) configure() (err error) {
	if m.rules, err = acl.New(m.config); err != nil {
		return err
	}
	if m.tree, err = trees.Open(m.config, m.log); err != nil {
		return err
	}
	m.tree.Git.Follow(m.ctx)
	if m.pair, err = keys.LoadPair(m.config.Text("pki_dir"), "master"); err != nil {
		return err
	}
	m.sealer, err = m.pair.Sealer()
	return err
}

// listen opens the operators' socket first, so that whoever sees the ports can use it.
func (m *master) listen() error {
	certificate, err := m.pair.Certificate()
	if err != nil {
		return err
	}
	operators, err := control.Listen(m.config, m.rules.AdmitsOthers())
	if err != nil {
		return err
	}
	defer operators.Close()
	publishing, err := m.listenOn("publish_port")
	if err != nil {
		return err
	}
	defer publishing.Close()
	returning, err := m.listenOn("ret_port")
	if err != nil {
		return err
	}
	defer returning.Close()
	refused := func(address string, reason error) { m.log.Debug("no handshake: "+reason.Error(), "address", address) }
	go m.serveOperators(operators)
	go (&pubsub.Server{Socket: pubsub.Pub, Own: certificate, Handle: m.serveSubscriber, Refused: refused}).Serve(publishing)
	go (&pubsub.Server{Socket: pubsub.Router, Own: certificate, Handle: m.servePeer, Refused: refused}).Serve(returning)
	m.log.Info("the master is ready", "publish", publishing.Addr(), "return", returning.Addr())
	m.pruneUntilStopped()
	m.hangUp()
	return nil
}

func (m *master) listenOn(setting string) (net.Listener, error) {
	address := net.JoinHostPort(m.config.Text("interface"), m.config.Text(setting))
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(m.ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is in use; stop the master that has it (see 'ss -ltnp'), or change %s in %s", address, setting, m.config.Text("conf_file"))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check interface and %s in %s", err, setting, m.config.Text("conf_file"))
	}
	return listener, nil
}

func (m *master) hangUp() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, peers := range m.peers {
		for p := range peers {
			p.conn.Close()
		}
	}
}

// pruneUntilStopped removes old jobs and audit entries. A setting of 0 keeps them for ever.
func (m *master) pruneUntilStopped() {
	keepJobs := m.config.Seconds("keep_jobs") * 3600
	if seconds, _ := m.config.Get("keep_jobs_seconds"); seconds != nil {
		keepJobs = m.config.Seconds("keep_jobs_seconds")
	}
	keepTrail, interval := m.config.Seconds("keep_audit_days")*24*3600, time.Minute
	if keepJobs > 0 {
		interval = min(interval, max(keepJobs/2, time.Second))
	}
	for {
		select {
		case <-m.ctx.Done():
			return
		case <-time.After(interval):
		}
		if !m.partners.leads() {
			continue
		}
		if keepJobs > 0 {
			m.logFailure(m.store.Prune(time.Now().Add(-keepJobs)))
		}
		if keepTrail > 0 {
			m.logFailure(m.store.PruneTrail(time.Now().Add(-keepTrail)))
		}
	}
}

// logFailure is for work that nobody waits for. That the database is out of reach is said once, and not here.
func (m *master) logFailure(err error) {
	switch {
	case err == nil || m.ctx.Err() != nil:
	case errors.Is(err, store.ErrUnreachable):
		m.log.Debug(err.Error())
	default:
		m.log.Error(err.Error())
	}
}
