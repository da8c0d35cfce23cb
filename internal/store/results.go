package store

import (
	"database/sql"
	"maps"
	"slices"

	"brine/pubsub"
)

// Result is a job's status on one minion, with what the minion returned.
type Result struct {
	Minion string
	pubsub.Result
}

// SetResults stores statuses. Whatever the order of writes, a minion's own last
// word stands, and a final status never becomes an open one again.
func (s *Store) SetResults(results ...Result) error {
	statements := make([]statement, len(results))
	for i, r := range results {
		statements[i] = r.statement()
	}
	return s.write(statements...)
}

const (
	insertResults = "INSERT INTO results (jid, minion, status, code, outputter, value) "
	keepLastWord  = ` ON CONFLICT (jid, minion) DO UPDATE
		SET status = excluded.status, code = excluded.code, outputter = excluded.outputter, value = excluded.value
		WHERE results.status <> 'returned' AND (excluded.status NOT IN ('sent', 'running') OR results.status = 'sent')
			AND (results.value IS NULL OR excluded.status = 'returned' OR length(excluded.value) > 0)`
	setResult = insertResults + "VALUES ($1, $2, $3, $4, $5, $6)" + keepLastWord
)

func (r Result) statement() statement {
	return statement{setResult, []any{r.JID, r.Minion, string(r.Status), r.Code, r.Outputter, []byte(r.Value)}}
}

func (s *Store) storedResults(jid string) ([]Result, error) {
	return read(s, func(rows *sql.Rows, r *Result) error {
		return rows.Scan(&r.JID, &r.Minion, &r.Status, &r.Code, &r.Outputter, (*[]byte)(&r.Value))
	}, "SELECT jid, minion, status, code, outputter, value FROM results WHERE jid = $1", jid)
}

// Results returns the status of each target of a job, sorted by minion.
func (s *Store) Results(job *Job) ([]Result, error) {
	stored, err := s.storedResults(job.JID)
	if err != nil {
		return nil, err
	}
	byMinion := map[string]Result{}
	for status, minions := range job.Targets {
		for _, minion := range minions {
			byMinion[minion] = Result{minion, pubsub.Result{JID: job.JID, Status: status}}
		}
	}
	for _, r := range stored {
		byMinion[r.Minion] = r
	}
	results := make([]Result, 0, len(byMinion))
	for _, minion := range slices.Sorted(maps.Keys(byMinion)) {
		r := byMinion[minion]
		if job.Pending == nil && r.Status.Open() { // the final status met a full disk
			r.Status = pubsub.Lost
		}
		results = append(results, r)
	}
	return results, nil
}
