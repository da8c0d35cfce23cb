package store

import (
	"database/sql"
	"time"
)

// Entry is a line of the audit trail, which outlives the jobs that it names.
type Entry struct {
	At      time.Time
	Who     string
	Action  string // such as "run cmd.run" or "accept key"
	Subject string // a target, or a minion's id
	JID     string
}

func (e Entry) statement() statement {
	return statement{
		"INSERT INTO audit (at, who, action, subject, jid) VALUES ($1, $2, $3, $4, $5)",
		[]any{e.At.UnixNano(), e.Who, e.Action, e.Subject, e.JID},
	}
}

// Audit adds entries to the trail.
func (s *Store) Audit(entries ...Entry) error {
	statements := make([]statement, len(entries))
	for i, entry := range entries {
		statements[i] = entry.statement()
	}
	return s.write(statements...)
}

// Trail returns the last entries, oldest first.
func (s *Store) Trail(count int) ([]Entry, error) {
	return read(s, func(rows *sql.Rows, e *Entry) error {
		var at int64
		err := rows.Scan(&at, &e.Who, &e.Action, &e.Subject, &e.JID)
		e.At = time.Unix(0, at)
		return err
	}, "SELECT * FROM (SELECT at, who, action, subject, jid FROM audit ORDER BY at DESC LIMIT $1) AS recent ORDER BY at", count)
}

// PruneTrail removes the entries from before a time.
func (s *Store) PruneTrail(before time.Time) error {
	return s.write(statement{"DELETE FROM audit WHERE at < $1", []any{before.UnixNano()}})
}
