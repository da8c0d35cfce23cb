package master

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"brine/internal/config"
	"brine/internal/master/cluster"
	"brine/internal/store"
	"brine/keys"
	"brine/pubsub"
)

// clustered is the partners of a master that shares a database, and the cluster.Follower of its log.
//
// Each master knows all keys, grains and sessions. The one that publishes a job follows it on every minion,
// just as if it were alone: the others only pass on what goes to and from the minions that are connected to them.
type clustered struct {
	master *master
	shared *store.Shared
	node   *cluster.Node
	events eventRelay

	// Guarded by master.mu.
	sessions map[string]*farSession // by topic
	parcels  map[parcelKey]*parcel  // yet to be sent
	order    []parcelKey            // of parcels
}

func (m *master) joinCluster(shared *store.Shared, end context.CancelCauseFunc) (err error) {
	if err := checkMovedIn(m.config, shared); err != nil {
		return err
	}
	if err := claimPair(m.config, shared, m.sealer); err != nil {
		return err
	}
	c := &clustered{master: m, shared: shared, sessions: map[string]*farSession{}}
	host, _ := os.Hostname() // only for whoever reads the table
	if c.node, err = cluster.Join(m.ctx, end, shared, host+":"+m.config.Text("ret_port"), m.sealer, m.log); err != nil {
		return err
	}
	m.keys, m.partners = keys.NewIndex(shared.Keys(), c.node.Sync, m.keyChanged), c
	c.serveSessions()
	c.serveJobs()
	c.serveEvents()
	cluster.On(c.node, pillarsDropped, func(_ int64, ids []string) { go c.dropOwnPillars(ids) })
	if err := c.loadFleet(); err != nil {
		return err
	}
	m.log.Info("joined the masters of the database", "master", c.node.ID)
	return c.node.Follow(c)
}

func claimPair(c *config.Config, shared *store.Shared, sealer *keys.Sealer) error {
	err := shared.ClaimPair(sealer)
	if errors.Is(err, store.ErrOtherPair) {
		return fmt.Errorf("%w; copy master.pem and master.pub from one of them to %s, or, if minions trust the pair that is there, use an empty database", err, c.Text("pki_dir"))
	}
	return err
}

func (c *clustered) part()             { c.node.Leave() }
func (c *clustered) leads() bool       { return c.node.Leads() }
func (*clustered) topicPrefix() string { return pubsub.Balanced }

func (c *clustered) ownMoment(from time.Time) time.Time {
	micros := from.UnixMicro()
	return time.UnixMicro(micros + (int64(c.node.Slot)+store.MaxMasters-micros%store.MaxMasters)%store.MaxMasters)
}

// MasterJoined tells the newcomer what the database does not hold.
func (c *clustered) MasterJoined() {
	c.tellOfAllSessions()
	c.master.events.RepeatAudience()
}

func (c *clustered) MasterGone(id int64) {
	c.endSessionsAt(id)
	c.setAudience(id, false)
}

// CutOff sends the minions on to a master that can do more for them.
func (c *clustered) CutOff() {
	c.master.log.Error("the database is still out of reach; disconnecting the minions, so that they try another master")
	c.master.hangUp()
}
