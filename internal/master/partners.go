package master

import (
	"context"
	"time"

	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/store"
	"brine/keys"
	"brine/pubsub"
)

// partners is all that differs between a master that works alone and one of several: alone, or *clustered.
type partners interface {
	// leads says whether this master does what only one may, such as to run the schedule.
	leads() bool
	// ownMoment returns the first microsecond from a time on that no other master makes a job id of.
	ownMoment(time.Time) time.Time
	// topicPrefix tells a minion how to subscribe.
	topicPrefix() string
	// tellOf says what has become of a peer's session. The caller holds mu.
	tellOf(*peer, stage)
	// deskFor returns who takes what a minion says of a job.
	deskFor(jid string) desk
	// dropRecord forgets what a key that is gone has reported.
	dropRecord(id string, key keys.Public) error
	// dropTheirPillars has the other masters render some pillars anew.
	dropTheirPillars(ids []string)
	part()
}

// desk is the master that follows a job, or the way to it.
type desk interface {
	takeReport(*minion, pubsub.Report)
	storeStart(mn *minion, jid string) (pubsub.Nothing, error)
	takeResult(*minion, pubsub.Result) (known bool, err error)
	takeNote(jid string, note control.Event)
}

// OpenStore opens the job store of a master.
func OpenStore(c *config.Config) (*store.Store, error) {
	if c.Text("database") == "" {
		return store.Open(c.DataPath("master.db"))
	}
	shared, err := store.OpenShared(c.Text("database"))
	if err != nil {
		return nil, err
	}
	return shared.Store, nil
}

// KeysOf returns where the master with a store keeps the keys of its minions.
func KeysOf(c *config.Config, s *store.Store) keys.Keeper {
	if shared := s.Shared(); shared != nil {
		return shared.Keys()
	}
	return ringOf(c)
}

// OpenKeys is KeysOf for a command, which needs no store to read files. The caller calls done.
func OpenKeys(c *config.Config) (keeper keys.Keeper, done func(), err error) {
	if c.Text("database") == "" {
		return ringOf(c), func() {}, nil
	}
	s, err := OpenStore(c)
	if err != nil {
		return nil, nil, err
	}
	return KeysOf(c, s), func() { _ = s.Close() }, nil
}

func ringOf(c *config.Config) keys.Ring { return keys.Ring(c.Text("pki_dir")) }

// meetPartners sets partners and keys, and takes up the minions and the jobs that the store has for this master.
func (m *master) meetPartners(end context.CancelCauseFunc) (err error) {
	if m.lastJID, err = m.store.LastJID(); err != nil {
		return err
	}
	if shared := m.store.Shared(); shared != nil {
		return m.joinCluster(shared, end)
	}
	return m.standAlone()
}
