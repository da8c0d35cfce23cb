// Package store keeps the master's jobs, results, grains and audit trail in
// SQLite. Writes from many goroutines share commits. It may import pubsub and pack.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"brine/keys"
)

// Store is an open database. Goroutines may share it.
type Store struct {
	path    string
	readers *sql.DB
	writer  *sql.DB

	mu         sync.Mutex
	next       *commit // gathers writes while the commit before it is under way
	committing sync.Mutex
}

// Open opens the database at path, or makes it. It never writes over one that it cannot read.
func Open(path string) (*Store, error) {
	if err := keys.MakeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	address := (&url.URL{Scheme: "file", Path: path}).String() + "?_pragma=busy_timeout(30000)&_pragma=cache_size(-1000)"
	writer, writeErr := sql.Open("sqlite", address+"&_pragma=synchronous(FULL)&_pragma=journal_size_limit(67108864)&_txlock=immediate")
	readers, readErr := sql.Open("sqlite", address+"&_pragma=query_only(1)")
	if err := errors.Join(writeErr, readErr); err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readers.SetMaxOpenConns(4)
	s := &Store{path: path, readers: readers, writer: writer}
	if err := s.migrate(); err != nil {
		return nil, errors.Join(s.failure("open", err), s.Close())
	}
	return s, os.Chmod(path, 0o600)
}

// Close closes the database, after the commit that is under way.
func (s *Store) Close() error {
	s.committing.Lock()
	defer s.committing.Unlock()
	return errors.Join(s.readers.Close(), s.writer.Close())
}

type statement struct {
	query string
	args  []any
}

type commit struct {
	statements []statement
	done       chan struct{}
	err        error
}

// write returns once the statements are on disk, all or none.
func (s *Store) write(statements ...statement) error {
	s.mu.Lock()
	leads := s.next == nil
	if leads {
		s.next = &commit{done: make(chan struct{})}
	}
	c := s.next
	c.statements = append(c.statements, statements...)
	s.mu.Unlock()
	if !leads {
		<-c.done
		return c.err
	}
	s.committing.Lock()
	defer s.committing.Unlock()
	defer close(c.done)
	s.mu.Lock()
	s.next = nil
	s.mu.Unlock()
	if err := s.execute(c.statements); err != nil {
		c.err = s.failure("write to", err)
	}
	return c.err
}

func (s *Store) execute(statements []statement) error {
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit
	prepared := map[string]*sql.Stmt{}
	for _, st := range statements {
		if prepared[st.query] == nil {
			if prepared[st.query], err = tx.Prepare(st.query); err != nil {
				return err
			}
		}
		if _, err := prepared[st.query].Exec(st.args...); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// read returns the rows of a query, each filled in by scan.
func read[Row any](s *Store, scan func(*sql.Rows, *Row) error, query string, args ...any) (all []Row, err error) {
	defer func() {
		if err != nil {
			err = s.failure("read", err)
		}
	}()
	rows, err := s.readers.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row Row
		if err := scan(rows, &row); err != nil {
			return nil, fmt.Errorf("%w: %w", err, errDamaged)
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
