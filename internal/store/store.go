// Package store keeps the master's jobs, results, grains and audit trail in SQL:
// in SQLite, or in a PostgreSQL database that several masters share. Writes from
// many goroutines share commits. It may import pubsub, keys and pack.
package store

import (
	"context"
	"database/sql"
	"sync"
)

// Store is an open database. Goroutines may share it.
type Store struct {
	engine engine
	shared *Shared

	mu         sync.Mutex
	next       *commit // gathers writes while the commit before it is under way
	committing sync.Mutex
}

// engine is all that differs between SQLite and PostgreSQL. Both take the same queries.
type engine interface {
	// query passes each row to scan.
	query(ctx context.Context, st statement, scan func(*sql.Rows) error) error
	// execute runs statements in one transaction.
	execute([]statement) error
	// failure names the database, and the way on.
	failure(verb string, err error) error
	close() error
}

// Shared returns what only a database of several masters holds, or nil for SQLite.
func (s *Store) Shared() *Shared { return s.shared }

// Close closes the database, after the commit that is under way.
func (s *Store) Close() error {
	s.committing.Lock()
	defer s.committing.Unlock()
	return s.engine.close()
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
	if err := s.engine.execute(c.statements); err != nil {
		c.err = s.engine.failure("write to", err)
	}
	return c.err
}

// read returns the rows of a query, each filled in by scan.
func read[Row any](s *Store, scan func(*sql.Rows, *Row) error, query string, args ...any) ([]Row, error) {
	return readUntil(context.Background(), s, scan, query, args...)
}

func readUntil[Row any](ctx context.Context, s *Store, scan func(*sql.Rows, *Row) error, query string, args ...any) (all []Row, err error) {
	err = s.engine.query(ctx, statement{query, args}, func(rows *sql.Rows) error {
		var row Row
		err := scan(rows, &row)
		all = append(all, row)
		return err
	})
	if err != nil {
		return nil, s.engine.failure("read", err)
	}
	return all, nil
}

func scanOne[Column any](rows *sql.Rows, column *Column) error { return rows.Scan(column) }

// badRow is the error of a row that does not hold what Brine wrote.
type badRow struct{ error }

func eachRow(ctx context.Context, db *sql.DB, st statement, scan func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, st.query, st.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return badRow{err}
		}
	}
	return rows.Err()
}
