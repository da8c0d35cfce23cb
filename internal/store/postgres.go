package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// Limits of the use of PostgreSQL.
const (
	connections = 8 // beside a Session
	connectTime = 5 * time.Second
	queryTime   = time.Minute // and a second for each MiB that is written
)

// ErrUnreachable says that the database does not answer. A write that meets it may have taken place.
var ErrUnreachable = errors.New("it cannot be reached")

// postgres is the engine of masters that share a database.
type postgres struct {
	config *pgx.ConnConfig
	pool   *sql.DB
	master atomic.Int64 // on whose account it writes; 0 for a command
}

// Shared is a Store in PostgreSQL. It also holds keys, the list of masters, and their messages to each other.
type Shared struct {
	*Store
	postgres *postgres
}

// OpenShared opens the PostgreSQL database at an address in either of libpq's forms, and makes its tables.
func OpenShared(address string) (*Shared, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil { // its text may quote the password
		return nil, errors.New("the setting database is not the address of a PostgreSQL database, or names a file that cannot be read; " +
			"write it like postgresql://brine@db.example.com/brine?sslmode=verify-full, with any special character of a password as %XX")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTime
	}
	// Whatever the server's defaults: a transaction must see all that was done before its turn came.
	config.RuntimeParams["default_transaction_isolation"], config.RuntimeParams["client_encoding"] = "read committed", "UTF8"
	e := &postgres{config: config, pool: stdlib.OpenDB(*config)}
	e.pool.SetMaxOpenConns(connections)
	e.pool.SetMaxIdleConns(connections)
	if err := e.migrate(); err != nil {
		return nil, errors.Join(e.failure("open", err), e.close())
	}
	s := &Shared{&Store{engine: e}, e}
	s.shared = s
	return s, nil
}

func (e *postgres) close() error { return e.pool.Close() }

func (e *postgres) query(ctx context.Context, st statement, scan func(*sql.Rows) error) error {
	if ctx.Done() == nil { // any other ends with the master's Session
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, queryTime)
		defer cancel()
	}
	return eachRow(ctx, e.pool, statement{st.query, storable(st.args)}, scan)
}

// execute sends a whole transaction at once. Results alone need no turn, so that storing many holds up no other master.
func (e *postgres) execute(statements []statement) error {
	var batch pgx.Batch
	needsTurn := slices.ContainsFunc(statements, func(st statement) bool { return st.query != setResult })
	batch.Queue("SELECT begin_write($1, $2)", e.master.Load(), needsTurn)
	for _, st := range inBulk(statements) {
		batch.Queue(st.query, storable(st.args)...)
	}
	return e.send(&batch, queryTime+time.Duration(bytesIn(statements)>>20)*time.Second)
}

func bytesIn(statements []statement) (size int) {
	for _, st := range statements {
		for _, arg := range st.args {
			data, _ := arg.([]byte)
			size += len(data)
		}
	}
	return size
}

func (e *postgres) send(batch *pgx.Batch, limit time.Duration) error {
	return e.withConn(limit, func(ctx context.Context, conn *pgx.Conn) error { return conn.SendBatch(ctx, batch).Close() })
}

func (e *postgres) withConn(limit time.Duration, use func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	conn, err := e.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driver any) error { return use(ctx, driver.(*stdlib.Conn).Conn()) })
}

// storable replaces what PostgreSQL refuses in a text, so that one peer's odd bytes cannot fail a shared commit.
func storable(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
		}
	}
	return args
}

func (e *postgres) failure(verb string, err error) error {
	_, isBadRow := errors.AsType[badRow](err)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	const connectionLost, operatorIntervened = "08", "57"
	switch {
	case refused && refusal.Code == expelledCode:
		err = ErrExpelled
	case isBadRow, errors.Is(err, errLaterRelease), errors.Is(err, ErrExpelled):
	case !refused, refusal.Code[:2] == connectionLost, refusal.Code[:2] == operatorIntervened:
		err = fmt.Errorf("%w: %s", ErrUnreachable, strings.Join(strings.Fields(err.Error()), " "))
	}
	return fmt.Errorf("cannot %s the database %s at %s: %w", verb, e.config.Database, net.JoinHostPort(e.config.Host, strconv.Itoa(int(e.config.Port))), err)
}

// migrate takes the turn of a write, so that of masters that start together one does the work.
func (e *postgres) migrate() error {
	return e.withConn(queryTime, func(ctx context.Context, conn *pgx.Conn) error {
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(0);
				CREATE TABLE IF NOT EXISTS migrations (series TEXT, number BIGINT, PRIMARY KEY (series, number))`)
			if err == nil {
				err = migrateSeries(ctx, tx, "store", migrations)
			}
			if err == nil {
				err = migrateSeries(ctx, tx, "shared", sharedMigrations)
			}
			return err
		})
	})
}

func migrateSeries(ctx context.Context, tx pgx.Tx, series string, steps []string) error {
	var version int
	if err := tx.QueryRow(ctx, "SELECT count(*) FROM migrations WHERE series = $1", series).Scan(&version); err != nil {
		return err
	}
	if version > len(steps) {
		return errLaterRelease
	}
	// Texts sort by their bytes, as they do in SQLite and in Go.
	types := strings.NewReplacer(" BLOB", " BYTEA", " TEXT", ` TEXT COLLATE "C"`)
	for ; version < len(steps); version++ {
		if _, err := tx.Exec(ctx, types.Replace(steps[version])); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "INSERT INTO migrations VALUES ($1, $2)", series, version+1); err != nil {
			return err
		}
	}
	return nil
}
