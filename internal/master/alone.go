package master

import (
	"time"

	"brine/keys"
)

// alone is the partners of a master that has none.
type alone struct {
	master *master
	ring   *keys.RingIndex
}

func (m *master) standAlone() error {
	ring, err := keys.WatchRing(ringOf(m.config), m.keyChanged)
	if err != nil {
		return err
	}
	m.keys, m.partners = ring.Index, alone{m, ring}
	if err := m.loadMinions(); err != nil {
		return err
	}
	records, err := m.store.OpenJobs()
	for i := 0; i < len(records) && err == nil; i++ {
		err = m.resume(&records[i])
	}
	go ring.Follow(m.logFailure)
	return err
}

func (alone) leads() bool                        { return true }
func (alone) ownMoment(from time.Time) time.Time { return from }
func (alone) topicPrefix() string                { return "" }
func (alone) tellOf(*peer, stage)                {}
func (a alone) deskFor(string) desk              { return a.master }
func (alone) dropTheirPillars([]string)          {}
func (a alone) part()                            { a.master.logFailure(a.ring.Close()) }

func (a alone) dropRecord(id string, key keys.Public) error {
	return a.master.store.DeleteMinion(id, key)
}
