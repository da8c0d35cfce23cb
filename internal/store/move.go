package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"brine/internal/pack"
	"brine/keys"
)

// Moved counts what MoveIn has added.
type Moved struct {
	Keys    int `value:"keys"`
	Minions int `value:"grains"`
	Mine    int `value:"mine"`
	Jobs    int `value:"jobs"`
	Entries int `value:"audit"`
}

// mover writes each thing together with a mark, so that a move can be taken up
// again, and never brings back what the masters have deleted since.
type mover struct {
	from    *Store
	to      *Shared
	marks   map[string]bool
	waiting []statement
	moved   Moved
}

// statementsAtOnce keeps a move from holding the turn to write for long.
const statementsAtOnce = 1000

func markOf(identity ...any) []byte {
	digest := sha256.Sum256(pack.Marshal(nil, identity))
	return digest[:]
}

// wholeMove marks that a move has come to its end.
var wholeMove = []byte("whole")

// MovedIn says whether MoveIn has ever succeeded.
func (s *Shared) MovedIn() (bool, error) {
	found, err := read(s.Store, scanOne[bool], "SELECT true FROM moved WHERE digest = $1", wholeMove)
	return len(found) > 0, err
}

// MoveIn adds all that a single master has kept, and leaves its files as they are.
func (s *Shared) MoveIn(from *Store, ring keys.Ring) (Moved, error) {
	marks, err := read(s.Store, scanOne[string], "SELECT digest FROM moved")
	m := &mover{from: from, to: s, marks: map[string]bool{}}
	for _, mark := range marks {
		m.marks[mark] = true
	}
	for _, step := range []func() error{func() error { return m.keys(ring) }, m.minions, m.jobs, m.trail} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		return Moved{}, err
	}
	return m.moved, s.write(append(m.waiting, statement{query: handOver}, markStatement(wholeMove))...)
}

func markStatement(mark []byte) statement {
	return statement{"INSERT INTO moved VALUES ($1) ON CONFLICT DO NOTHING", []any{mark}}
}

// add counts and writes a thing, unless it has its mark.
func (m *mover) add(count *int, mark []byte, statements ...statement) (err error) {
	if m.marks[string(mark)] {
		return nil
	}
	*count++
	if m.waiting = append(append(m.waiting, statements...), markStatement(mark)); len(m.waiting) >= statementsAtOnce {
		err = m.to.write(m.waiting...)
		m.waiting = nil
	}
	return err
}

// keys adds none if the database has given any of their ids to another key.
func (m *mover) keys(ring keys.Ring) error {
	shared, err := m.to.Keys().All()
	found, clashes := []keyRow{}, map[string]bool{}
	for _, state := range keys.States {
		ids, listErr := ring.List(state)
		err = errors.Join(err, listErr)
		for _, id := range ids {
			pem, readErr := ring.Text(state, id)
			if err = errors.Join(err, readErr); m.marks[string(markOf("key", id, state, pem))] {
				continue
			}
			key, _ := keys.ParsePublic(pem) // a damaged one moves as it is
			if other, taken := shared[id][keys.Accepted]; taken && state == keys.Accepted && other != key {
				clashes[id] = true
			}
			found = append(found, keyRow{id, state, pem})
		}
	}
	if len(clashes) > 0 {
		return fmt.Errorf("nothing is moved, because the database has accepted other keys for %q; delete them there, or their files in %s", slices.Sorted(maps.Keys(clashes)), ring)
	}
	for i := 0; i < len(found) && err == nil; i++ {
		k := found[i]
		// The minion may have offered its key to another master already.
		const unwait = "DELETE FROM keys WHERE id = $1 AND state = $2 AND pem = $3"
		key, _ := keys.ParsePublic(k.pem)
		err = m.add(&m.moved.Keys, markOf("key", k.id, k.state, k.pem),
			statement{unwait, []any{k.id, string(keys.Unaccepted), key.PEM()}},
			statement{"INSERT INTO keys VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", []any{k.id, string(k.state), k.pem}})
	}
	return err
}

func (m *mover) minions() error {
	records, err := m.from.Minions()
	for i := 0; i < len(records) && err == nil; i++ {
		err = m.add(&m.moved.Minions, markOf("minion", records[i].ID, records[i].Key), statement{insertMinion + "DO NOTHING", records[i].columns()})
	}
	if err != nil {
		return err
	}
	owners, err := read(m.from, scanOne[string], "SELECT DISTINCT minion FROM mine")
	for i := 0; i < len(owners) && err == nil; i++ {
		var entries []MineEntry
		entries, err = m.from.MineOf(owners[i])
		for _, e := range entries {
			err = errors.Join(err, m.add(&m.moved.Mine, markOf("mine", e.Minion, e.Name, e.Key), e.statement()))
		}
	}
	return err
}

func (m *mover) jobs() error {
	jids, err := read(m.from, scanOne[string], "SELECT jid FROM jobs ORDER BY jid")
	for i := 0; i < len(jids) && err == nil; i++ {
		err = m.job(jids[i])
	}
	return err
}

func (m *mover) job(jid string) error {
	job, err := m.from.Job(jid)
	if job == nil {
		return err
	}
	results, err := m.from.storedResults(jid)
	if err != nil {
		return err
	}
	statements := []statement{job.statement()}
	for _, r := range results {
		statements = append(statements, r.statement())
	}
	return m.add(&m.moved.Jobs, markOf("job", jid), statements...)
}

func (m *mover) trail() error {
	entries, err := m.from.Trail(math.MaxInt)
	for i := 0; i < len(entries) && err == nil; i++ {
		st := entries[i].statement()
		err = m.add(&m.moved.Entries, markOf("audit", st.args), st)
	}
	return err
}
