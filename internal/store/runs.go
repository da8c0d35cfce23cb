package store

import (
	"brine/internal/pack"
	"brine/pubsub"
)

// AddRun stores a job that was never published, with its one result: a scheduled run, or an orchestration.
func (s *Store) AddRun(job Job, r Result) error {
	targets := map[pubsub.Status][]string{r.Status: {r.Minion}}
	return s.write(statement{
		"INSERT INTO jobs (jid, started, request, targets) VALUES ($1, $2, $3, $4)",
		[]any{job.JID, job.Started.UnixNano(), pack.Marshal(nil, job.Request), pack.Marshal(nil, targets)},
	}, r.statement())
}
