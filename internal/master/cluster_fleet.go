package master

import (
	"slices"
	"time"

	"brine/internal/master/cluster"
	"brine/internal/store"
	"brine/keys"
)

const pillarsDropped cluster.Letter[[]string] = "pillars dropped"

func (c *clustered) loadFleet() error {
	byID, err := c.shared.Keys().All()
	if err != nil {
		return err
	}
	for id, filed := range byID {
		c.setKeys(id, filed)
	}
	return c.master.loadMinions()
}

func (c *clustered) setKeys(id string, filed keys.Filed) {
	if keys.CheckID(id) == nil {
		c.master.keys.Set(id, filed)
	}
}

func (c *clustered) KeysChanged(ids []string) error {
	m := c.master
	byID, err := c.shared.Keys().FiledFor(ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		c.setKeys(id, byID[id])
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range ids {
		// One that has just been accepted may be waiting at another master.
		if mn := m.minionOf(id); mn != nil && !mn.seen {
			mn.due = time.Now().Add(returnTime)
		}
	}
	return nil
}

// dropRecord has nothing to do: the record has gone in one transaction with its key.
func (*clustered) dropRecord(string, keys.Public) error { return nil }

// MinionsChanged does not wait for a minion whose pillar renders, because that may be waiting for the log.
func (c *clustered) MinionsChanged(ids []string) error {
	var free []*minion
	for _, mn := range c.master.lookUp(slices.Compact(slices.Sorted(slices.Values(ids)))) {
		if mn.facts.TryLock() {
			free = append(free, mn)
		} else {
			go c.rereadLater(mn)
		}
	}
	return c.reread(free)
}

func (c *clustered) rereadLater(mn *minion) {
	for mn.facts.Lock(); c.reread([]*minion{mn}) != nil && c.master.ctx.Err() == nil; mn.facts.Lock() {
		time.Sleep(time.Second)
	}
}

// reread takes the stored records of minions whose facts the caller has locked, and unlocks them.
func (c *clustered) reread(minions []*minion) error {
	ids := make([]string, len(minions))
	for i, mn := range minions {
		defer mn.facts.Unlock()
		ids[i] = mn.id
	}
	records, err := c.shared.MinionsCalled(ids)
	if err != nil {
		return err
	}
	byID := make(map[string]store.Minion, len(records))
	for _, record := range records {
		byID[record.ID] = record
	}
	m := c.master
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mn := range minions {
		if record, found := byID[mn.id]; found && record.Key == mn.key {
			mn.adopt(record)
		} else if !found && mn.grains.Load() != nil && m.minions[mn.id] == mn {
			m.forget(mn) // its key was deleted, and accepted again before this master looked
		}
	}
	return nil
}

func (c *clustered) dropTheirPillars(ids []string) {
	pillarsDropped.Send(c.node, cluster.Address{}, ids)
}

func (c *clustered) dropOwnPillars(ids []string) {
	for _, mn := range c.master.lookUp(ids) {
		c.master.clearPillarOf(mn)
	}
}
