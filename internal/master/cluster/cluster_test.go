package cluster_test

import (
	"context"
	"log/slog"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/master/cluster"
	"brine/internal/store"
	"brine/keys"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// idle is a Follower that needs nothing but letters.
type idle struct{}

func (idle) KeysChanged([]string) error    { return nil }
func (idle) MinionsChanged([]string) error { return nil }
func (idle) JobsHandedOver([]string) error { return nil }
func (idle) MasterJoined()                 {}
func (idle) MasterGone(int64)              {}
func (idle) CutOff()                       {}

type member struct {
	*cluster.Node
	store *store.Shared
	stop  func()
}

// joiner returns a function that adds a node with some handlers to a new database.
func joiner(t *testing.T, server *fleettest.Postgres) func(prepare func(*cluster.Node)) member {
	address, sealer := must(server.NewDatabase()), must(must(keys.LoadPair(t.TempDir(), "master")).Sealer())
	return func(prepare func(*cluster.Node)) member {
		ctx, end := context.WithCancelCause(t.Context())
		s := must(store.OpenShared(address))
		t.Cleanup(func() { _ = s.Close() })
		n := must(cluster.Join(ctx, end, s, "test", sealer, slog.New(slog.DiscardHandler)))
		prepare(n)
		if err := n.Follow(idle{}); err != nil {
			t.Fatal(err)
		}
		return member{n, s, func() { end(nil); n.Leave() }}
	}
}

func TestLettersArriveOnceAndInOrderThroughACrash(t *testing.T) {
	t.Parallel()
	const counted, count = cluster.Letter[int]("count"), 3000
	server, arrived := fleettest.PostgresFor(t), make(chan int, 2*count)
	join := joiner(t, server)
	join(func(n *cluster.Node) { cluster.On(n, counted, func(_ int64, number int) { arrived <- number }) })
	sender := join(func(*cluster.Node) {})
	for number := range count {
		switch counted.Send(sender.Node, cluster.Address{}, number); number {
		case count / 3:
			server.Crash()
		case count / 3 * 2:
			must(0, server.Start())
		}
	}
	for want := range count {
		if got := <-arrived; got != want {
			t.Fatalf("letter %d came in the place of %d", got, want)
		}
	}
}

func TestAQuestionGoesToWhoeverTakesItsJobOver(t *testing.T) {
	t.Parallel()
	const asked = cluster.Question[string]("heir")
	join, taken := joiner(t, fleettest.PostgresFor(t)), make(chan struct{})
	heir := join(func(n *cluster.Node) { cluster.OnQuestion(n, asked, func(string) (bool, error) { return true, nil }) })
	asker := join(func(*cluster.Node) {})
	owner := join(func(n *cluster.Node) {
		cluster.OnQuestion(n, asked, func(string) (bool, error) {
			close(taken)
			<-t.Context().Done()
			return false, nil
		})
	})
	must(0, owner.store.AddJob(store.Job{JID: "1", Pending: []byte("open")}, store.Entry{}))
	go func() {
		<-taken
		owner.stop()
	}()
	if yes, err := asked.Ask(asker.Node, "1", ""); !yes || err != nil || !heir.Leads() || asker.Leads() {
		t.Errorf("the answer is %v, %v; the oldest leads: %v", yes, err, heir.Leads())
	}
}
