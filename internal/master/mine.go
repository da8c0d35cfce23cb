package master

import (
	"errors"
	"fmt"
	"slices"

	"brine/internal/pack"
	"brine/internal/pattern"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
	"brine/targeting"
)

// Limits of one minion's share of the mine.
const (
	maxMineEntries = 256
	maxMineSize    = 4 << 20
	maxMineName    = 255
)

// changeMine stores entries encrypted, because they are served unmasked and may hold secrets.
func (m *master) changeMine(mn *minion, change pubsub.MineChange) (nothing pubsub.Nothing, err error) {
	mn.mining.Lock()
	defer mn.mining.Unlock()
	old, err := m.mineOf(mn)
	if err != nil {
		return nothing, err
	}
	var rows []store.MineEntry
	size := 0
	for _, entry := range change.Apply(old) {
		if entry.Function == "" || len(entry.Function) > maxMineName {
			return nothing, fmt.Errorf("a name in the mine has 1 to %d bytes", maxMineName)
		}
		entry.Minion = mn.id
		sealed := m.sealer.Seal(mn.id, pack.Marshal(nil, entry))
		rows = append(rows, store.MineEntry{Minion: mn.id, Name: entry.Function, Key: mn.key, Sealed: sealed})
		if size += len(sealed); size > maxMineSize || len(rows) > maxMineEntries {
			return nothing, fmt.Errorf("a minion may keep %d entries and %d MiB in the mine; use mine.delete", maxMineEntries, maxMineSize>>20)
		}
	}
	if err := m.throttle(mn, size); err != nil {
		return nothing, err
	}
	return nothing, m.store.SetMine(mn.id, rows)
}

func (m *master) mineOf(mn *minion) (entries []pubsub.MineEntry, err error) {
	rows, err := m.store.MineOf(mn.id)
	for _, row := range rows {
		if entry, ok := m.openMine(mn, row); ok {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// openMine passes over what another key has published for the id, or another master's key has sealed.
func (m *master) openMine(owner *minion, row store.MineEntry) (entry pubsub.MineEntry, ok bool) {
	data, err := m.sealer.Open(owner.id, row.Sealed)
	ok = err == nil && row.Key == owner.key && pack.Unmarshal(data, &entry) == nil
	return entry, ok
}

// serveMine answers one question of a minion at a time, which bounds the memory that it can take.
func (m *master) serveMine(reader *minion, query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
	reader.mining.Lock()
	defer reader.mining.Unlock()
	target, err := m.parseTarget(query.TargetKind, query.Target, "")
	if err == nil {
		target, err = targeting.Compile(target.Resolved().ExactPillar())
	}
	if err != nil {
		return nil, err
	}
	if len(query.Functions) > maxMineEntries {
		return nil, fmt.Errorf("one question of the mine may have %d names", maxMineEntries)
	}
	names := slices.DeleteFunc(query.Functions, func(name string) bool { return !m.mayMine(reader.id, name) })
	return m.readMine(target, names, m.admitting(reader))
}

// mayMine applies the setting mine_get, whose patterns match at the start of ids and of names.
func (m *master) mayMine(id, name string) bool {
	starts := func(expr value.Value, text string) bool {
		return pattern.MatchWhole("(?:"+value.Str(expr)+")(?s:.*)", text)
	}
	rules, _ := m.config.Get("mine_get")
	for ids, names := range m.config.Map("mine_get").All() {
		if starts(ids, id) && slices.ContainsFunc(value.Listed(names), func(expr value.Value) bool { return starts(expr, name) }) {
			return true
		}
	}
	return rules == nil
}

// admitting returns the test of whether an entry's allow_tgt matches a reader. A faulty one matches nobody.
func (m *master) admitting(reader *minion) func(pubsub.MineEntry) bool {
	subject, verdicts := m.subject(reader, m.pillarView(), nil), map[[2]string]bool{}
	return func(entry pubsub.MineEntry) bool {
		key := [2]string{entry.AllowKind, entry.Allow}
		if _, known := verdicts[key]; !known {
			target, err := m.parseTarget(entry.AllowKind, entry.Allow, "")
			if verdicts[key] = false; err == nil {
				verdicts[key], _ = target.Match(subject)
			}
		}
		return verdicts[key]
	}
}

// readMine returns the entries of some names. One with an allow_tgt must pass admits.
func (m *master) readMine(target *targeting.Target, names []string, admits func(pubsub.MineEntry) bool) (entries []pubsub.MineEntry, err error) {
	matches, err := m.resolve(target)
	if len(matches) == 0 {
		return nil, err
	}
	owners, size := make(map[string]match, len(matches)), 0
	for _, found := range matches {
		owners[found.id] = found
	}
	for _, name := range names {
		rows, err := m.store.MineNamed(name, matches[0].id, matches[len(matches)-1].id)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			owner, targeted := owners[row.Minion]
			if !targeted {
				continue
			}
			if owner.undecided != nil {
				return nil, fmt.Errorf("nobody can tell whether the target matches %s; the master's operator can see why with pillar.show_pillar", owner.id)
			}
			if entry, ok := m.openMine(owner.minion, row); ok && (entry.Allow == "" || admits(entry)) {
				entries = append(entries, pubsub.MineEntry{Minion: owner.id, Function: name, Value: entry.Value})
				size += len(entry.Value)
			}
		}
		if size > store.MaxMineAnswer {
			return nil, errors.New("the mine's answer is too large; ask for one name at a time")
		}
	}
	return entries, nil
}
