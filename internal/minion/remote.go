package minion

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"brine/grains"
	"brine/internal/fileserver"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
)

// patience is how long a running job waits for a master that it has lost.
const patience = time.Minute

// remote is the upstream of a minion that has a master.
type remote struct {
	agent *agent
	final bool // no session follows the first
	cache fileCache

	mu       sync.Mutex
	session  *session
	replaced chan struct{}
	held     pubsub.Pillar // in memory only
}

func newRemote(a *agent) *remote { return &remote{agent: a, replaced: make(chan struct{})} }

func (r *remote) attach(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.replaced)
	r.session, r.replaced = s, make(chan struct{})
}

// current returns the session, or nil while there is none, and a channel that closes when another begins.
func (r *remote) current() (*session, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.session == nil || r.session.requests.Context().Err() != nil && !r.final {
		return nil, r.replaced
	}
	return r.session, r.replaced
}

// inSession runs try, and again in the next session if the connection ends meanwhile.
func (r *remote) inSession(ctx context.Context, try func(*session) error) error {
	for failures := 0; ; {
		s, replaced := r.current()
		if s != nil {
			err := try(s)
			if failures++; err == nil || s.requests.Context().Err() == nil {
				return err
			}
			if r.final || failures == 5 {
				return fmt.Errorf("lost the master %s: %w", s.address, err)
			}
		}
		select {
		case <-replaced:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(patience):
			return errors.New("the master has been out of reach for a minute")
		}
	}
}

func ask[Request, Reply any](ctx context.Context, r *remote, call pubsub.Call[Request, Reply], request Request) (reply Reply, err error) {
	err = r.inSession(ctx, func(s *session) (err error) {
		reply, err = call.Ask(ctx, s.requests, request)
		return err
	})
	return reply, err
}

func (r *remote) settings() *value.Map {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.session.settings
}

func (r *remote) pillar(ctx context.Context, env, jid string) (*value.Map, []string, error) {
	r.mu.Lock()
	held := r.held
	r.mu.Unlock()
	err := r.inSession(ctx, func(s *session) error {
		if err := r.reportGrains(ctx, s); err != nil {
			return err
		}
		return fileserver.AtPin(ctx, func(pin string) (string, error) {
			reply, err := pubsub.GetPillar.Ask(ctx, s.requests, pubsub.PillarRequest{Env: env, JID: jid, Have: held.Version, Pin: pin})
			if err == nil && reply.Version != held.Version {
				held = reply
			}
			return reply.Pin, err
		})
	})
	if err != nil {
		return nil, nil, err
	}
	r.mu.Lock()
	r.held = held
	r.mu.Unlock()
	data, err := held.Data.UnpackMap()
	return data, held.Secrets, err
}

func (r *remote) grainsChanged(ctx context.Context) error {
	return r.inSession(ctx, func(s *session) error { return r.reportGrains(ctx, s) })
}

// reportGrains sends the grains, unless the master has them.
func (r *remote) reportGrains(ctx context.Context, s *session) error {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	current := r.agent.currentGrains()
	if s.reported == current {
		return nil
	}
	lasting := current.Clone()
	for _, name := range lasting.Names() {
		if grains.Volatile(name) {
			lasting.Delete(name)
		}
	}
	if report := pack.Of(lasting); s.reported != nil || sha256.Sum256(report) != s.welcome.Grains {
		if _, err := pubsub.ReportGrains.Ask(ctx, s.requests, report); err != nil {
			return err
		}
	}
	s.reported = current
	return nil
}
