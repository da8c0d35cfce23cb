package keys_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brine/internal/config"
	"brine/internal/value"
	"brine/keys"
)

func newIndex(t *testing.T, changed func(string)) (keys.Ring, *keys.RingIndex) {
	ring := keys.Ring(filepath.Join(t.TempDir(), "pki"))
	x := must(keys.WatchRing(ring, changed))
	t.Cleanup(func() { _ = x.Close() })
	return ring, x
}

func TestOffers(t *testing.T) {
	ring, x := newIndex(t, func(string) {})
	first, second := newKey(), newKey()
	offer := func(id string, key keys.Public, policy, want keys.State, wantFiled bool) {
		t.Helper()
		if state, filed, err := x.Offer(id, key, func() keys.State { return policy }); state != want || filed != wantFiled || err != nil {
			t.Fatalf("got %s, %v, %v; want %s, %v", state, filed, err, want, wantFiled)
		}
	}
	offer("a", first, keys.Unaccepted, keys.Unaccepted, true)
	offer("a", first, keys.Unaccepted, keys.Unaccepted, false)
	offer("a", second, keys.Accepted, keys.Denied, true) // not even auto_accept gives away an id that is taken
	offer("a", first, keys.Accepted, keys.Accepted, true)
	offer("a", first, keys.Rejected, keys.Accepted, false)
	offer("a", second, keys.Accepted, keys.Denied, false)
	if key, _ := x.Key("a"); key != first {
		t.Fatal("the second key has the id")
	}
	check(t, ring.Move("a", keys.Accepted, keys.Rejected))
	offer("a", first, keys.Accepted, keys.Rejected, false)
	offer("a", second, keys.Accepted, keys.Rejected, false)
	check(t, ring.Move("a", keys.Rejected, ""))
	offer("a", second, keys.Unaccepted, keys.Unaccepted, true)

	check(t, os.WriteFile(ring.Path(keys.Accepted, "damaged"), nil, 0o644))
	offer("damaged", first, keys.Accepted, keys.Denied, true)
	offer("bücher "+strings.Repeat("x", keys.MaxIDLength-8), first, keys.Accepted, keys.Accepted, true)

	_, _, err := x.Offer("../a", first, nil)
	refused(t, err, "not a valid minion id")
	refused(t, ring.Move("../minions_pre/a", keys.Accepted, ""), "not a valid minion id")
}

func TestTheIndexFollowsTheFiles(t *testing.T) {
	ring, x := newIndex(t, func(string) {})
	expect := func(ids ...string) {
		t.Helper()
		if check(t, x.Sync()); !slices.Equal(x.Accepted(), ids) {
			t.Fatalf("accepted are %v; want %v", x.Accepted(), ids)
		}
	}
	put := func(state keys.State, id string) keys.Public {
		key := newKey()
		check(t, os.WriteFile(ring.Path(state, id), key.PEM(), 0o644))
		return key
	}
	put(keys.Accepted, "b")
	put(keys.Accepted, ".b.swp")
	put(keys.Unaccepted, "a")
	expect("b")
	check(t, ring.Move("a", keys.Unaccepted, keys.Accepted))
	rewritten := put(keys.Accepted, "b")
	expect("a", "b")
	if key, _ := x.Key("b"); key != rewritten {
		t.Error("b has its old key")
	}
	put(keys.Rejected, "b")
	expect("a")

	folder := ring.Path(keys.Accepted, "")
	check(t, os.Rename(folder, folder+".old"))
	expect()
	put(keys.Accepted, "c")
	check(t, os.Mkdir(ring.Path(keys.Accepted, "folder"), 0o755))
	expect("c")
	check(t, os.RemoveAll(string(ring)))
	expect()
	put(keys.Accepted, "d")
	expect("d")
}

func TestFollowTellsOfChangesUntilClosed(t *testing.T) {
	changed, ended := make(chan string, 10), make(chan struct{})
	ring, x := newIndex(t, func(id string) { changed <- id })
	go func() {
		defer close(ended)
		x.Follow(func(err error) { t.Error(err) })
	}()
	check(t, os.WriteFile(ring.Path(keys.Accepted, "a"), newKey().PEM(), 0o644))
	if id := <-changed; id != "a" {
		t.Errorf("told of %s", id)
	}
	check(t, x.Close())
	<-ended
}

func TestAutosignAndAutoreject(t *testing.T) {
	dir := t.TempDir()
	sign, reject := dir+"/autosign", dir+"/autoreject"
	check(t, os.WriteFile(sign, []byte("\ufeffexact\r\n\r\n#commented\r\nweb*\r\n  db\\d+  "), 0o600))
	check(t, os.WriteFile(reject, []byte("web-evil\n"), 0o600))
	c := config.New(config.Master, value.MapOf("autosign_file", sign, "autoreject_file", reject))
	for id, want := range map[string]keys.State{
		"exact": keys.Accepted, "web1": keys.Accepted, "db12": keys.Accepted, "web-evil": keys.Rejected,
		"exactly": keys.Unaccepted, "db12.evil": keys.Unaccepted, "#commented": keys.Unaccepted, "aweb": keys.Unaccepted,
	} {
		if got := must(keys.Decide(c, id)); got != want {
			t.Errorf("%s is %s", id, got.Word())
		}
	}
	everyone := c.With("auto_accept", true)
	if must(keys.Decide(everyone, "any")) != keys.Accepted || must(keys.Decide(everyone, "web-evil")) != keys.Rejected {
		t.Error("auto_accept does not take exactly those that are not rejected")
	}
	for path, c := range map[string]*config.Config{sign: c, reject: everyone} {
		check(t, os.Chmod(path, 0o666))
		state, err := keys.Decide(c, "exact")
		if refused(t, err, "others may write"); state != keys.Unaccepted {
			t.Errorf("with %s open to all, a key is %s", path, state.Word())
		}
		check(t, os.Chmod(path, 0o600))
	}
}
