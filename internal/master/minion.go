package master

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"brine/internal/pack"
	"brine/internal/store"
	"brine/keys"
)

// minion is what the master knows of one accepted key.
type minion struct {
	id  string
	key keys.Public

	// Guarded by master.mu.
	session    session   // takes its jobs; nil while it is not connected
	spare      []session // older ones, which their masters have yet to see ending
	due        time.Time // until then it is likely to turn up at some master
	welcomed   time.Time
	seen       bool // it has had a session since the master started
	deliveries map[*delivery]bool

	grains    atomic.Pointer[pack.Value] // the trusted ones, packed to save memory; nil before the first report
	inherited atomic.Pointer[pack.Value] // from Salt's cache, until then
	reported  chan struct{}              // closed once there are grains

	limiter atomic.Pointer[rate.Limiter] // made by throttle
	mining  sync.Mutex

	facts   sync.Mutex // guards the rest; held while its pillar renders
	record  store.Minion
	unsaved bool                 // the record waits for the store
	pillars map[string]*rendered // by environment
}

// minionOf returns the record of an accepted id, or nil. The caller holds mu.
func (m *master) minionOf(id string) *minion {
	key, accepted := m.keys.Key(id)
	if !accepted {
		return nil
	}
	mn := m.minions[id]
	if mn != nil && mn.key != key {
		m.forget(mn)
	}
	if mn == nil || mn.key != key {
		mn = &minion{id: id, key: key, record: store.Minion{ID: id, Key: key}, reported: make(chan struct{})}
		m.minions[id] = mn
	}
	return mn
}

// lookUp returns those of the ids that are accepted.
func (m *master) lookUp(ids []string) []*minion {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := make([]*minion, 0, len(ids))
	for _, id := range ids {
		if mn := m.minionOf(id); mn != nil {
			found = append(found, mn)
		}
	}
	return found
}

func (m *master) loadMinions() error {
	records, err := m.store.Minions()
	for _, record := range records {
		mn := m.minionOf(record.ID)
		if mn == nil || mn.key != record.Key {
			go func() { m.logFailure(m.partners.dropRecord(record.ID, record.Key)) }()
			continue
		}
		mn.adopt(record)
	}
	return err
}

// adopt takes a stored record. The caller holds facts.
func (mn *minion) adopt(record store.Minion) {
	if mn.grains.Load() == nil || !bytes.Equal(record.Trusted, mn.record.Trusted) {
		mn.setGrains(record.Trusted)
	}
	record.Trusted = *mn.grains.Load()
	if mn.record = record; bytes.Equal(record.Trusted, record.Reported) {
		mn.record.Reported = record.Trusted
	}
}

// saveRecord tries again after a failure, because the minion does not report the same grains twice. The caller holds facts.
func (m *master) saveRecord(mn *minion) error {
	err := m.store.SetMinion(mn.record)
	if err != nil && !mn.unsaved {
		mn.unsaved = true
		time.AfterFunc(storeAgainAfter, func() {
			mn.facts.Lock()
			defer mn.facts.Unlock()
			if mn.unsaved = false; m.ctx.Err() == nil && slices.Contains(m.lookUp([]string{mn.id}), mn) {
				_ = m.saveRecord(mn) // the first failure was reported
			}
		})
	}
	return err
}

// keyChanged takes away at once what a key no longer has, and wakes the peers that wait for it.
func (m *master) keyChanged(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if mn := m.minions[id]; mn != nil {
		if key, _ := m.keys.Key(id); key != mn.key {
			m.forget(mn)
		}
	}
	for p := range m.peers[id] {
		select {
		case p.keyChanged <- struct{}{}:
		default:
		}
	}
}

// forget drops a minion whose key is gone. The caller holds mu.
func (m *master) forget(mn *minion) {
	delete(m.minions, mn.id)
	mn.session, mn.spare = nil, nil
	for p := range m.peers[mn.id] {
		if p.minion.CompareAndSwap(mn, nil) {
			p.dismiss()
		}
	}
	for d := range mn.deliveries {
		m.giveUp(d)
	}
	go func() {
		mn.facts.Lock()
		defer mn.facts.Unlock()
		m.dropPillars(mn)
		m.logFailure(m.partners.dropRecord(mn.id, mn.key))
	}()
}
