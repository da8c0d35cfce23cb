package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"brine/keys"
)

// ErrOtherPair says that a master's key pair is not the one that the database was first used with.
var ErrOtherPair = errors.New("the masters of this database have another key pair")

// ClaimPair ties a new database to a key pair, and checks any other against it.
func (s *Shared) ClaimPair(sealer *keys.Sealer) error {
	own := sealer.Digest([]byte("the masters' pair"))
	if err := s.write(statement{"INSERT INTO pair SELECT $1 WHERE NOT EXISTS (SELECT FROM pair)", []any{own}}); err != nil {
		return err
	}
	digests, err := read(s.Store, scanOne[[]byte], "SELECT digest FROM pair")
	if len(digests) > 0 && !bytes.Equal(digests[0], own) {
		return ErrOtherPair
	}
	return err
}

// Keys is the database as a keys.Keeper.
type Keys struct{ store *Store }

// Keys returns the keys of the minions.
func (s *Shared) Keys() Keys { return Keys{s.Store} }

// List returns the ids in a state, sorted.
func (k Keys) List(state keys.State) ([]string, error) {
	return read(k.store, scanOne[string], "SELECT id FROM keys WHERE state = $1 ORDER BY id", string(state))
}

// Text returns a key as it was filed.
func (k Keys) Text(state keys.State, id string) ([]byte, error) {
	texts, err := read(k.store, scanOne[[]byte], "SELECT pem FROM keys WHERE id = $1 AND state = $2", id, string(state))
	if len(texts) > 0 {
		return texts[0], nil
	}
	if err == nil {
		err = fmt.Errorf("the %s key of %s: %w", state.Word(), id, fs.ErrNotExist)
	}
	return nil, err
}

// Filed returns the keys of an id.
func (k Keys) Filed(id string) (keys.Filed, error) {
	byID, err := k.FiledFor([]string{id})
	return byID[id], err
}

// FiledFor returns the keys that some ids have.
func (k Keys) FiledFor(ids []string) (map[string]keys.Filed, error) {
	return k.readFiled("SELECT id, state, pem FROM keys WHERE id = ANY($1)", ids)
}

// All returns the keys of every id.
func (k Keys) All() (map[string]keys.Filed, error) {
	return k.readFiled("SELECT id, state, pem FROM keys")
}

type keyRow struct {
	id    string
	state keys.State
	pem   []byte
}

func (k Keys) readFiled(query string, args ...any) (map[string]keys.Filed, error) {
	found, err := read(k.store, func(rows *sql.Rows, r *keyRow) error { return rows.Scan(&r.id, &r.state, &r.pem) }, query, args...)
	byID := make(map[string]keys.Filed, len(found))
	for _, r := range found {
		if byID[r.id] == nil {
			byID[r.id] = keys.Filed{}
		}
		byID[r.id][r.state], _ = keys.ParsePublic(r.pem) // a damaged one matches no key
	}
	return byID, err
}

const replaceKey = " ON CONFLICT (id, state) DO UPDATE SET pem = excluded.pem"

// File adds a key, unless another master has given the id away meanwhile.
func (k Keys) File(state keys.State, id string, key keys.Public) error {
	const query = "INSERT INTO keys SELECT $1, $2, $3 WHERE $2 = $4::text OR NOT EXISTS (SELECT FROM keys WHERE id = $1 AND state <> $4)"
	return k.store.write(statement{query + replaceKey, []any{id, string(state), key.PEM(), string(keys.Denied)}})
}

// Move gives a key another state, or deletes it if to is "". What a minion has reported goes with its accepted key.
func (k Keys) Move(id string, from, to keys.State) error {
	if _, err := k.Text(from, id); err != nil || from == to {
		return err
	}
	const query = "WITH old AS (DELETE FROM keys WHERE id = $1 AND state = $2 RETURNING pem) INSERT INTO keys SELECT $1, $3, pem FROM old WHERE $3 <> ''"
	statements := []statement{{query + replaceKey, []any{id, string(from), string(to)}}}
	if from == keys.Accepted || to == keys.Accepted || to == keys.Rejected {
		statements = append(statements, statement{"DELETE FROM minions WHERE id = $1", []any{id}}, statement{"DELETE FROM mine WHERE minion = $1", []any{id}})
	}
	return k.store.write(statements...)
}
