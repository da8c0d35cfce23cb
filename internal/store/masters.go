package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// MaxMasters is how many may share a database: each has a slot, from 0 up.
const MaxMasters = 100

// ErrExpelled says that the others have taken this master for dead. The database takes no more writes from it.
var ErrExpelled = errors.New("the other masters have taken this one for dead, and have taken over its jobs")

// handOver gives the open jobs that no master follows to the oldest master, and tells it so.
const handOver = `WITH taken AS (
		UPDATE jobs SET master = (SELECT min(id) FROM masters)
		WHERE pending IS NOT NULL AND master NOT IN (SELECT id FROM masters) AND EXISTS (SELECT FROM masters) RETURNING jid, master)
	INSERT INTO messages (recipient, kind, subject) SELECT master, 'job', jid FROM taken ORDER BY jid`

// Join adds a master to the list, and makes all further writes its own. The messages
// for it are those with a higher id than its own. It must then keep a Session open.
func (s *Shared) Join(name string) (id int64, slot int, err error) {
	const query = `INSERT INTO masters SELECT id, slot, $1, id FROM nextval('messages_id_seq') AS id, generate_series(0, $2 - 1) AS slot
		WHERE slot NOT IN (SELECT slot FROM masters) ORDER BY slot LIMIT 1 RETURNING id, slot`
	var batch pgx.Batch
	batch.Queue("SELECT begin_write(0, true)")
	batch.Queue(query, storable([]any{name, MaxMasters})...).QueryRow(func(row pgx.Row) error { return row.Scan(&id, &slot) })
	batch.Queue(handOver)
	err = s.postgres.send(&batch, queryTime)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, 0, fmt.Errorf("the database has %d masters, which is the limit", MaxMasters)
	}
	if err != nil {
		return 0, 0, s.engine.failure("write to", err)
	}
	s.postgres.master.Store(id)
	return id, slot, nil
}

// Masters returns the ids of the masters, oldest first.
func (s *Shared) Masters(ctx context.Context) ([]int64, error) {
	return readUntil(ctx, s.Store, scanOne[int64], "SELECT id FROM masters ORDER BY id")
}

// Absent returns the masters that have no Session.
func (s *Shared) Absent(ctx context.Context) ([]int64, error) {
	return readUntil(ctx, s.Store, scanOne[int64], "SELECT id FROM masters WHERE pg_try_advisory_xact_lock_shared(id)")
}

// Expel takes a master off the list, unless it has a Session again, and hands its jobs over.
func (s *Shared) Expel(ctx context.Context, id int64) error {
	// It may have frozen in the middle of its turn to write.
	const interrupt = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND usename = current_user AND application_name = $1`
	if _, err := readUntil(ctx, s.Store, scanOne[bool], interrupt, fmt.Sprint("brine master ", id)); err != nil {
		return err
	}
	return s.write(statement{"DELETE FROM masters WHERE id = $1 AND pg_try_advisory_xact_lock_shared($1)", []any{id}}, statement{query: handOver})
}

// Leave takes this master off the list, and hands its jobs over.
func (s *Shared) Leave() error {
	return s.write(statement{query: "DELETE FROM masters WHERE id = writer()"}, statement{query: handOver})
}

// SessionSilence is how long the server lets a Session go without a call of Ping before it ends it.
const SessionSilence = 10 * time.Second

// Session is a connection that shows a master to be alive, and that is notified of its messages. One goroutine may use it.
type Session struct {
	engine *postgres
	conn   *pgx.Conn
}

// OpenSession is for a master that has joined, and has read the messages up to an id.
func (s *Shared) OpenSession(ctx context.Context, readTo int64) (*Session, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTime+SessionSilence)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, s.postgres.config)
	if err != nil {
		return nil, s.engine.failure("use", err)
	}
	session, id, listed := &Session{s.postgres, conn}, s.postgres.master.Load(), false
	_, err = conn.Exec(ctx, fmt.Sprintf("SET idle_session_timeout = %d; LISTEN brine_0; LISTEN brine_%d; SELECT pg_advisory_lock(%[2]d)", SessionSilence.Milliseconds(), id))
	if err == nil {
		// A database that was restored from a copy has forgotten what this master knows.
		const query = "SELECT EXISTS (SELECT FROM masters WHERE id = $1) AND last_value >= $2 FROM messages_id_seq"
		err = conn.QueryRow(ctx, query, id, readTo).Scan(&listed)
	}
	if err == nil && !listed {
		err = ErrExpelled
	}
	if err != nil {
		session.Close()
		return nil, s.engine.failure("use", err)
	}
	return session, nil
}

// Await returns when there is a new message, or at a deadline.
func (s *Session) Await(deadline time.Time) error {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	if _, err := s.conn.WaitForNotification(ctx); err != nil && !pgconn.Timeout(err) {
		return s.engine.failure("use", err)
	}
	return nil
}

// Ping shows the server that the master is alive, and the master that the server is.
func (s *Session) Ping() error {
	ctx, cancel := context.WithTimeout(context.Background(), SessionSilence)
	defer cancel()
	if err := s.conn.Ping(ctx); err != nil {
		return s.engine.failure("use", err)
	}
	return nil
}

// Close ends the session.
func (s *Session) Close() { _ = s.conn.Close(context.Background()) } // it has failed, or is done with
