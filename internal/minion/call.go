package minion

import (
	"context"
	"log/slog"

	"brine/internal/config"
	"brine/pubsub"
)

// Call runs one job on the spot: with this host's own folders if file_client is local, else with the master's.
func Call(ctx context.Context, c *config.Config, log *slog.Logger, request pubsub.Job) (Outcome, error) {
	a, err := newAgent(c, log)
	if err != nil {
		return Outcome{}, err
	}
	if a.isLocal() {
		a.upstream, err = newLocal(a)
	} else {
		var hangUp func()
		if a.upstream, hangUp, err = callMaster(ctx, a); err == nil {
			defer hangUp()
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	return (&job{Job: request, agent: a}).run(ctx), nil
}

// callMaster connects once. Unlike a daemon, it waits neither for a master nor for acceptance.
func callMaster(ctx context.Context, a *agent) (master *remote, hangUp func(), err error) {
	d, err := newDialer(a.config)
	if err != nil {
		return nil, nil, err
	}
	var s *session
	for _, address := range d.masters {
		if s, err = d.greet(ctx, address, nil); err == nil {
			master = newRemote(a)
			master.final = true
			master.attach(s)
			return master, s.requests.Close, nil
		}
	}
	return nil, nil, err
}
