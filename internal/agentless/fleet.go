// Package agentless runs jobs over SSH on the hosts of a roster, in a master's
// place. It starts the minion program there for as long as a job takes. It may
// import ctl, master, rollout, roster, openssh and the packages below them.
package agentless

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"

	"brine/internal/agentless/roster"
	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/master"
	"brine/internal/rollout"
	"brine/internal/value"
	"brine/pubsub"
)

// Fleet is the hosts of a roster. It is a ctl.StandIn.
type Fleet struct {
	Options
	config   *config.Config
	log      *slog.Logger
	depot    *master.Depot
	roster   *roster.Roster
	programs programs
	keys     ownKeys

	slots  chan struct{} // one for each connection
	life   context.Context
	end    context.CancelFunc
	visits sync.WaitGroup
}

// Options are those that are no settings.
type Options struct {
	Task        Task // what a job does on each host
	TrustGrains bool
}

// Open prepares a fleet. It reaches no host yet.
func Open(c *config.Config, log *slog.Logger, o Options) (f *Fleet, err error) {
	if err := c.CheckForSSH(); err != nil {
		return nil, err
	}
	if c.Int("ssh_max_procs") < 1 {
		return nil, errors.New("--max-procs must be at least 1")
	}
	f = &Fleet{Options: o, config: c, log: log, keys: newOwnKeys(c), slots: make(chan struct{}, c.Int("ssh_max_procs"))}
	f.life, f.end = context.WithCancel(context.Background())
	f.depot, err = master.OpenDepot(f.life, withSSHGroups(c), log)
	return f, err
}

// withSSHGroups adds ssh_list_nodegroups, whose members are ids, to the node groups.
func withSSHGroups(c *config.Config) *config.Config {
	groups := value.NewMap(0)
	groups.Update(c.Map("nodegroups"))
	for name, ids := range c.Map("ssh_list_nodegroups").All() {
		groups.SetKey(name, value.String("L@"+strings.Join(value.Strs(value.Listed(ids)), ",")))
	}
	return c.With("nodegroups", groups)
}

// Close hangs up on the hosts that are still at work.
func (f *Fleet) Close() {
	f.end()
	f.visits.Wait()
}

// Roster reads the roster once, so that a plan is applied to the hosts that it was made on.
func (f *Fleet) Roster() (_ *roster.Roster, err error) {
	if f.roster == nil {
		f.roster, err = roster.Load(f.config, f.depot.Render)
	}
	return f.roster, err
}

// Publish starts a job, and returns while it runs.
func (f *Fleet) Publish(ctx context.Context, request control.Publication, started func(control.Start), happened func(control.Event)) (receipt control.Receipt, err error) {
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(f.life, cancel)
	j := &job{Fleet: f, ctx: ctx, request: request, tell: happened}
	if err := j.findHosts(); err != nil {
		return receipt, err
	}
	for _, host := range j.hosts {
		receipt.Minions = append(receipt.Minions, host.ID)
	}
	if request.Preview || len(j.hosts) == 0 {
		return receipt, nil
	}
	pace, err := rollout.New(request, len(j.hosts), &j.pacing)
	if err != nil {
		return receipt, err
	}
	receipt.JID = f.depot.NextJID()
	j.request.Job.JID, j.request.Job.User = receipt.JID, control.Self().Name
	started(control.Start{JID: receipt.JID, Targets: map[pubsub.Status][]string{pubsub.Queued: receipt.Minions}})
	f.visits.Go(func() { j.rollOut(pace) })
	return receipt, nil
}
