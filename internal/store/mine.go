package store

import (
	"database/sql"
	"fmt"

	"brine/keys"
)

// MaxMineAnswer is the most bytes that one question of the mine may read.
const MaxMineAnswer = 64 << 20

// MineEntry is what a minion has published under one name.
type MineEntry struct {
	Minion, Name string
	Key          keys.Public // that published it
	Sealed       []byte
}

// SetMine replaces all of a minion's entries.
func (s *Store) SetMine(minion string, entries []MineEntry) error {
	statements := []statement{{"DELETE FROM mine WHERE minion = $1", []any{minion}}}
	for _, e := range entries {
		e.Minion = minion
		statements = append(statements, e.statement())
	}
	return s.write(statements...)
}

func (e MineEntry) statement() statement {
	const query = "INSERT INTO mine (minion, name, public_key, sealed) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
	return statement{query, []any{e.Minion, e.Name, []byte(e.Key), e.Sealed}}
}

// MineOf returns a minion's entries, sorted by name.
func (s *Store) MineOf(minion string) ([]MineEntry, error) {
	return s.readMine("SELECT minion, name, public_key, sealed FROM mine WHERE minion = $1 ORDER BY name", minion)
}

// MineNamed returns the entries of one name whose minions sort from first to last.
func (s *Store) MineNamed(name, first, last string) ([]MineEntry, error) {
	return s.readMine("SELECT minion, name, public_key, sealed FROM mine WHERE name = $1 AND minion BETWEEN $2 AND $3 ORDER BY minion", name, first, last)
}

func (s *Store) readMine(query string, args ...any) ([]MineEntry, error) {
	size := 0
	return read(s, func(rows *sql.Rows, e *MineEntry) error {
		err := rows.Scan(&e.Minion, &e.Name, &e.Key, &e.Sealed)
		if size += len(e.Sealed); size > MaxMineAnswer {
			return fmt.Errorf("the mine holds more than %d MiB under the name %s, which is the limit; publish less", MaxMineAnswer>>20, e.Name)
		}
		return err
	}, query, args...)
}
