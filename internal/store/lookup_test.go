package store_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"brine/internal/store"
	"brine/pubsub"
)

// BenchmarkLookUp finds a job with a hundred results among more and more others.
func BenchmarkLookUp(b *testing.B) {
	const minions = 100
	for _, stored := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(stored), func(b *testing.B) {
			s := must(store.Open(filepath.Join(b.TempDir(), "master.db")))
			defer s.Close()
			jid := func(n int) string { return fmt.Sprintf("%020d", n%(stored/minions)) }
			for n := range stored / minions {
				results := make([]store.Result, minions)
				for i := range results {
					results[i] = result(jid(n), fmt.Sprint("m", i), pubsub.Returned, "done")
				}
				check(b, s.AddJob(job(jid(n), int64(n)), store.Entry{}))
				check(b, s.SetResults(results...))
			}
			for n := 0; b.Loop(); n += 7919 {
				if found := must(s.Results(must(s.Job(jid(n))))); len(found) < minions {
					b.Fatalf("found %d results", len(found))
				}
			}
		})
	}
}
