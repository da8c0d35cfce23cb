package store

import "time"

// Probe says whether the store takes writes. It writes for real, as a full disk fails nothing less, and leaves nothing behind.
func (s *Store) Probe() error {
	return s.write(Entry{At: time.Unix(0, 0)}.statement(), statement{"DELETE FROM audit WHERE at = $1", []any{0}})
}
