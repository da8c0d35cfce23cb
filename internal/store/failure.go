package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var errDamaged = errors.New("it is damaged; stop the master, and restore it from a backup, or move it away with its -wal file to start with an empty one")

// failure names the file, and the way on if it is damaged.
func (s *Store) failure(verb string, err error) error {
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		if primary := failed.Code() & 0xff; primary == codes.SQLITE_CORRUPT || primary == codes.SQLITE_NOTADB {
			err = fmt.Errorf("%w: %w", err, errDamaged)
		}
	}
	return fmt.Errorf("cannot %s the job store %s: %w", verb, s.path, err)
}
