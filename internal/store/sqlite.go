package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"brine/keys"
)

// sqliteFile is the engine of a master that works alone.
type sqliteFile struct {
	path            string
	readers, writer *sql.DB
}

// Open opens the SQLite database at path, or makes it. It never writes over one that it cannot read.
func Open(path string) (*Store, error) {
	if err := keys.MakeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	address := (&url.URL{Scheme: "file", Path: path}).String() + "?_pragma=busy_timeout(30000)&_pragma=cache_size(-128)"
	writer, writeErr := sql.Open("sqlite", address+"&_pragma=synchronous(FULL)&_pragma=journal_size_limit(67108864)&_txlock=immediate")
	readers, readErr := sql.Open("sqlite", address+"&_pragma=query_only(1)")
	if err := errors.Join(writeErr, readErr); err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readers.SetMaxOpenConns(4)
	e := &sqliteFile{path: path, readers: readers, writer: writer}
	if err := e.migrate(); err != nil {
		return nil, errors.Join(e.failure("open", err), e.close())
	}
	return &Store{engine: e}, os.Chmod(path, 0o600)
}

func (e *sqliteFile) migrate() error {
	var version int
	if err := e.writer.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version < 0 {
		return errDamaged
	}
	if version > len(migrations) {
		return errLaterRelease
	}
	if _, err := e.writer.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		if _, err := e.writer.Exec(fmt.Sprintf("BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT;", migrations[version], version+1)); err != nil {
			return err
		}
	}
	return nil
}

func (e *sqliteFile) close() error { return errors.Join(e.readers.Close(), e.writer.Close()) }

func (e *sqliteFile) query(ctx context.Context, st statement, scan func(*sql.Rows) error) error {
	return eachRow(ctx, e.readers, st, scan)
}

func (e *sqliteFile) execute(statements []statement) error {
	tx, err := e.writer.Begin()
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

var errDamaged = errors.New("it is damaged; stop the master, and restore it from a backup, or move it away with its -wal file to start with an empty one")

func (e *sqliteFile) failure(verb string, err error) error {
	_, damaged := errors.AsType[badRow](err)
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		primary := failed.Code() & 0xff
		damaged = primary == codes.SQLITE_CORRUPT || primary == codes.SQLITE_NOTADB
	}
	if damaged {
		err = fmt.Errorf("%w: %w", err, errDamaged)
	}
	return fmt.Errorf("cannot %s the job store %s: %w", verb, e.path, err)
}
