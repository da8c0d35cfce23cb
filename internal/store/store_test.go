package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"brine/internal/pack"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v; want %q", err, why)
	}
}

func job(jid string, started int64) store.Job {
	return store.Job{
		JID: jid, Started: time.Unix(started, 1), Pending: []byte("sealed"),
		Request: store.Request{User: "o'neil", Target: "*", Functions: []string{"cmd.run"}, Arguments: pack.Of(value.Of([]string{"id"}))},
		Targets: map[pubsub.Status][]string{pubsub.Sent: {"c", "a"}, pubsub.NotConnected: {"b"}},
	}
}

func result(jid, minion string, status pubsub.Status, word string) store.Result {
	r := store.Result{Minion: minion, Result: pubsub.Result{JID: jid, Status: status}}
	if word != "" {
		r.Value = pack.Of(value.String(word))
	}
	return r
}

func statuses(s *store.Store, jid string) (text string) {
	for _, r := range must(s.Results(must(s.Job(jid)))) {
		text += fmt.Sprintf("%s %s, ", r.Minion, r.Status)
	}
	return text
}

func TestOthersCannotReachTheFile(t *testing.T) {
	dir := t.TempDir()
	check(t, sqliteIn(t, dir)().AddJob(job("1", 1), store.Entry{}))
	for _, path := range must(filepath.Glob(dir + "/*/master.db*")) {
		if mode := must(os.Stat(path)).Mode() & must(os.Stat(filepath.Dir(path))).Mode(); mode&0o077 != 0 {
			t.Errorf("others can reach %s", path)
		}
	}
}

func aJobOutlivesTheProcess(t *testing.T, open opener) {
	s := open()
	check(t, s.AddJob(job("1", 1), store.Entry{}))
	check(t, s.SetResults(result("1", "a", pubsub.Returned, "done")))
	check(t, s.Close())

	s = open()
	if got := must(s.OpenJobs()); !reflect.DeepEqual(got, []store.Job{job("1", 1)}) || must(s.LastJID()) != "1" || must(s.Job("2")) != nil {
		t.Errorf("the open jobs are %+v", got)
	}
	if got := statuses(s, "1"); got != "a returned, b not connected, c sent, " {
		t.Error(got)
	}
	check(t, s.CloseJob("1"))
	if got := statuses(s, "1"); got != "a returned, b not connected, c lost, " || len(must(s.OpenJobs())) > 0 {
		t.Errorf("once it is closed: %s", got)
	}
}

func theOrderOfWritesDoesNotMatter(t *testing.T, open opener) {
	s, n := open(), 0
	rapid.Check(t, func(t *rapid.T) {
		n++
		jid := fmt.Sprint(n)
		check(t, s.AddJob(job(jid, 1), store.Entry{}))
		life := []store.Result{
			result(jid, "a", pubsub.Sent, ""), result(jid, "a", pubsub.Running, ""), result(jid, "a", pubsub.Lost, ""),
			result(jid, "a", rapid.SampledFrom([]pubsub.Status{pubsub.Returned, pubsub.Declined, pubsub.Lost}).Draw(t, "end"), "the minion's word"),
		}[:rapid.IntRange(1, 4).Draw(t, "steps")]
		check(t, s.SetResults(rapid.Permutation(life).Draw(t, "order")...))
		if got, want := must(s.Results(must(s.Job(jid))))[0], life[len(life)-1]; !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v; want %+v", got, want)
		}
	})
}

func concurrentWritesAllArrive(t *testing.T, open opener) {
	s := open()
	var group sync.WaitGroup
	for n := range 200 {
		group.Go(func() {
			jid := fmt.Sprint(n)
			if err := s.AddJob(job(jid, 1), store.Entry{}); err != nil || must(s.Job(jid)) == nil {
				t.Errorf("job %s is not there once it is added: %v", jid, err)
			}
		})
	}
	group.Wait()
}

func aFailedWriteLeavesNothing(t *testing.T, open opener) {
	s := open()
	check(t, s.AddJob(job("1", 1), store.Entry{}))
	if err := s.AddJob(job("1", 2), store.Entry{}); err == nil || len(must(s.Trail(10))) != 1 {
		t.Errorf("a second job with the id gives %v, and the trail %v", err, must(s.Trail(10)))
	}
	check(t, s.AddJob(job("2", 2), store.Entry{}))
}

func pruningSparesOpenAndNewJobs(t *testing.T, open opener) {
	s := open()
	for jid, started := range map[string]int64{"old": 1, "open": 2, "new": 100} {
		check(t, s.AddJob(job(jid, started), store.Entry{At: time.Unix(started, 0), JID: jid}))
		check(t, s.SetResults(result(jid, "a", pubsub.Returned, "done")))
	}
	check(t, s.CloseJob("old"))
	check(t, s.CloseJob("new"))
	check(t, s.Prune(time.Unix(50, 0)))
	if jobs := must(s.Jobs()); len(jobs) != 2 || must(s.Job("old")) != nil || len(must(s.Results(&store.Job{JID: "old"}))) > 0 {
		t.Errorf("left are %+v", jobs)
	}
	if last := must(s.Trail(2)); len(must(s.Trail(10))) != 3 || last[0].JID != "open" || last[1].JID != "new" {
		t.Errorf("the trail ends with %+v", last)
	}
	check(t, s.PruneTrail(time.Unix(50, 0)))
	if trail := must(s.Trail(10)); len(trail) != 1 {
		t.Errorf("the pruned trail is %+v", trail)
	}
}

func anOldKeyCannotDeleteItsSuccessorsRecord(t *testing.T, open opener) {
	s := open()
	successor := store.Minion{ID: "a", Key: "new\x00\xff", Trusted: pack.Of(value.MapOf("os", "Debian")), Disputed: true}
	check(t, s.SetMinion(store.Minion{ID: "a", Key: "old"}))
	check(t, s.SetMinion(successor))
	check(t, s.DeleteMinion("a", "old"))
	if got := must(s.Minions()); !reflect.DeepEqual(got, []store.Minion{successor}) {
		t.Errorf("got %+v", got)
	}
	if check(t, s.DeleteMinion("a", successor.Key)); len(must(s.Minions())) > 0 {
		t.Error("the record is still there")
	}
}

func theMineSortsByBytes(t *testing.T, open opener) {
	s, found := open(), ""
	for _, id := range []string{"B", "a", "b-2", "b1", "é"} {
		check(t, s.SetMine(id, []store.MineEntry{{Name: "ip", Key: "key", Sealed: []byte("x")}}))
	}
	for _, entry := range must(s.MineNamed("ip", "B", "b1")) {
		found += entry.Minion + " "
	}
	if found != "B a b-2 b1 " {
		t.Errorf("found %s", found)
	}
}

func oddBytesFailNoWrite(t *testing.T, open opener) {
	const odd = "a\x00\xff'\\"
	s, r := open(), result("1", "a", pubsub.Returned, odd)
	r.Outputter = odd
	check(t, s.AddJob(job("1", 1), store.Entry{Subject: odd}))
	check(t, s.SetResults(r))
	check(t, s.SetMine("a", []store.MineEntry{{Name: odd, Key: odd, Sealed: []byte(odd)}, {Name: "a\x00\xfe'\\", Key: odd, Sealed: []byte(odd)}}))
	if got := must(s.Results(must(s.Job("1"))))[0]; !reflect.DeepEqual(got.Value, r.Value) || must(s.Job(odd)) != nil || len(must(s.MineNamed(odd, "a", "a"))) != 1 {
		t.Errorf("got %+v", got)
	}
}
