package store

import (
	"database/sql"

	"brine/internal/pack"
	"brine/keys"
)

// Minion is what the master remembers of a minion.
type Minion struct {
	ID       string
	Key      keys.Public // that made the reports; another key starts afresh
	Trusted  pack.Value  // the grains that targets and pillar see
	Reported pack.Value  // the grains that it last reported
	Disputed bool        // that report has not replaced the trusted grains
}

const insertMinion = "INSERT INTO minions (id, public_key, trusted, reported, disputed) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) "

func (m Minion) columns() []any {
	return []any{m.ID, []byte(m.Key), []byte(m.Trusted), []byte(m.Reported), m.Disputed}
}

// SetMinion stores a minion's record.
func (s *Store) SetMinion(m Minion) error {
	return s.write(statement{insertMinion + "DO UPDATE SET public_key = $2, trusted = $3, reported = $4, disputed = $5", m.columns()})
}

// DeleteMinion forgets what a key has reported.
func (s *Store) DeleteMinion(id string, key keys.Public) error {
	return s.write(
		statement{"DELETE FROM minions WHERE id = $1 AND public_key = $2", []any{id, []byte(key)}},
		statement{"DELETE FROM mine WHERE minion = $1 AND public_key = $2", []any{id, []byte(key)}},
	)
}

const selectMinions = "SELECT id, public_key, trusted, reported, disputed FROM minions"

func scanMinion(rows *sql.Rows, m *Minion) error {
	if err := rows.Scan(&m.ID, &m.Key, (*[]byte)(&m.Trusted), (*[]byte)(&m.Reported), &m.Disputed); err != nil {
		return err
	}
	return m.Trusted.Check(0)
}

// Minions returns every record.
func (s *Store) Minions() ([]Minion, error) { return read(s, scanMinion, selectMinions) }

// MinionsCalled returns the records that some ids have.
func (s *Shared) MinionsCalled(ids []string) ([]Minion, error) {
	return read(s.Store, scanMinion, selectMinions+" WHERE id = ANY($1)", ids)
}
