package store

import "brine/pubsub"

// AddRun stores a job that was never published, with its one result: a scheduled run, or an orchestration.
func (s *Store) AddRun(job Job, r Result) error {
	job.Targets = map[pubsub.Status][]string{r.Status: {r.Minion}}
	return s.write(job.statement(), r.statement())
}
