package store_test

import (
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"brine/internal/pack"
	"brine/internal/store"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

func newRing(t *testing.T) keys.Ring {
	ring := keys.Ring(t.TempDir())
	check(t, ring.Prepare())
	return ring
}

// contents returns all that a master can read.
func contents(s *store.Store, keeper keys.Keeper) (all []any) {
	for _, listed := range must(s.Jobs()) {
		all = append(all, must(s.Job(listed.JID)), must(s.Results(must(s.Job(listed.JID)))))
	}
	for _, state := range keys.States {
		for _, id := range must(keeper.List(state)) {
			all = append(all, state, id, must(keeper.Text(state, id)), must(s.MineOf(id)))
		}
	}
	return append(all, must(s.Minions()), must(s.Trail(10_000)))
}

func aMoveIsWholeAndCanBeRepeated(t *testing.T, open opener) {
	from, ring, to, key := sqliteIn(t, t.TempDir())(), newRing(t), open(), newKey(t)
	for _, state := range keys.States {
		check(t, ring.File(state, state.Word(), key))
	}
	check(t, os.WriteFile(ring.Path(keys.Accepted, "damaged"), []byte("\x00\xff"), 0o644))
	check(t, to.Shared().Keys().File(keys.Unaccepted, "accepted", key))
	check(t, from.SetMinion(store.Minion{ID: "accepted", Key: key, Trusted: pack.Of(value.MapOf("os", "Debian"))}))
	check(t, from.SetMine("accepted", []store.MineEntry{{Name: "ip", Key: key, Sealed: []byte("x")}}))
	for n := range 30 {
		jid, results := fmt.Sprint(n), make([]store.Result, 50)
		for i := range results {
			results[i] = result(jid, fmt.Sprint("m", i), pubsub.Returned, "done")
		}
		check(t, from.AddJob(job(jid, int64(n)), store.Entry{At: time.Unix(int64(n), 0), JID: jid}))
		check(t, from.SetResults(results...))
	}
	check(t, from.CloseJob("0"))

	if moved := must(to.Shared().MoveIn(from, ring)); moved != (store.Moved{Keys: 5, Minions: 1, Mine: 1, Jobs: 30, Entries: 30}) || !must(to.Shared().MovedIn()) {
		t.Errorf("moved %+v", moved)
	}
	if got, want := contents(to, to.Shared().Keys()), contents(from, ring); !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %.2000q\nwant %.2000q", fmt.Sprint(got), fmt.Sprint(want))
	}

	check(t, to.Shared().Keys().Move("accepted", keys.Accepted, ""))
	check(t, to.Prune(time.Now()))
	check(t, from.AddJob(job("new", 99), store.Entry{}))
	if moved := must(to.Shared().MoveIn(from, ring)); moved != (store.Moved{Jobs: 1, Entries: 1}) || must(to.Job("0")) != nil || len(must(to.Shared().Keys().Filed("accepted"))) > 0 {
		t.Errorf("the second move added %+v", moved)
	}
}

func aMoveGivesNoIDToASecondKey(t *testing.T, open opener) {
	ring, to := newRing(t), open().Shared()
	check(t, ring.File(keys.Accepted, "a", newKey(t)))
	check(t, ring.File(keys.Accepted, "b", newKey(t)))
	check(t, to.Keys().File(keys.Accepted, "b", newKey(t)))
	_, err := to.MoveIn(sqliteIn(t, t.TempDir())(), ring)
	if refused(t, err, `other keys for ["b"]`); len(must(to.Keys().All())) != 1 || must(to.MovedIn()) {
		t.Error("something has moved")
	}
}
