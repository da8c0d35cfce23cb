package store

import (
	"database/sql"
	"errors"
	"time"

	"brine/internal/pack"
	"brine/pubsub"
)

// Job is the record of a job.
type Job struct {
	JID     string
	Started time.Time
	Request Request
	// Targets holds the minions by their first status, which a Result replaces.
	Targets map[pubsub.Status][]string
	// Pending is the job in full, encrypted, as long as any target is open.
	Pending []byte
}

// Request is who asked for what. It holds no secret.
type Request struct {
	User       string
	Target     string
	TargetKind string
	Functions  []string
	Arguments  pack.Value
}

// AddJob stores a new job with its entry in the audit trail.
func (s *Store) AddJob(job Job, entry Entry) error {
	return s.write(entry.statement(), job.statement())
}

func (job Job) statement() statement {
	return statement{
		"INSERT INTO jobs (jid, started, request, targets, pending) VALUES ($1, $2, $3, $4, $5)",
		[]any{job.JID, job.Started.UnixNano(), pack.Marshal(nil, job.Request), pack.Marshal(nil, job.Targets), job.Pending},
	}
}

// SetRequest replaces a job's Request.
func (s *Store) SetRequest(jid string, request Request) error {
	return s.write(statement{"UPDATE jobs SET request = $2 WHERE jid = $1", []any{jid, pack.Marshal(nil, request)}})
}

// CloseJob notes that no target of a job is open.
func (s *Store) CloseJob(jid string) error {
	return s.write(statement{"UPDATE jobs SET pending = NULL WHERE jid = $1", []any{jid}})
}

func scanJob(rows *sql.Rows, job *Job) error {
	var started int64
	var request, targets []byte
	if err := rows.Scan(&job.JID, &started, &request, &targets, &job.Pending); err != nil {
		return err
	}
	job.Started = time.Unix(0, started)
	if targets == nil {
		return pack.Unmarshal(request, &job.Request)
	}
	return errors.Join(pack.Unmarshal(request, &job.Request), pack.Unmarshal(targets, &job.Targets))
}

// Job returns a job, or nil if there is none with that id.
func (s *Store) Job(jid string) (*Job, error) {
	jobs, err := read(s, scanJob, "SELECT jid, started, request, targets, pending FROM jobs WHERE jid = $1", jid)
	if len(jobs) == 0 {
		return nil, err
	}
	return &jobs[0], nil
}

// OpenJobs returns the jobs that have open targets, oldest first.
func (s *Store) OpenJobs() ([]Job, error) {
	return read(s, scanJob, "SELECT jid, started, request, targets, pending FROM jobs WHERE pending IS NOT NULL ORDER BY jid")
}

// Jobs returns every job without its targets, oldest first.
func (s *Store) Jobs() ([]Job, error) {
	return read(s, scanJob, "SELECT jid, started, request, NULL, NULL FROM jobs ORDER BY jid")
}

// LastJID returns the highest job id, or "".
func (s *Store) LastJID() (string, error) {
	jids, err := read(s, scanOne[string], "SELECT jid FROM jobs ORDER BY jid DESC LIMIT 1")
	if len(jids) == 0 {
		return "", err
	}
	return jids[0], nil
}

// Prune removes the closed jobs that started before a time, one at a time so that other writes get their turn.
func (s *Store) Prune(before time.Time) error {
	jids, err := read(s, scanOne[string], "SELECT jid FROM jobs WHERE started < $1 AND pending IS NULL", before.UnixNano())
	for i := 0; i < len(jids) && err == nil; i++ {
		err = s.write(statement{"DELETE FROM results WHERE jid = $1", []any{jids[i]}}, statement{"DELETE FROM jobs WHERE jid = $1", []any{jids[i]}})
	}
	return err
}
