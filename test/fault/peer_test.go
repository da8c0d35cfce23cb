package fault_test

import (
	"crypto/tls"
	"fmt"
	"time"

	"brine/internal/pack"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// peer is a hand-written minion, which says whatever a test tells it to.
type peer struct {
	*rig
	own     tls.Certificate
	conn    *pubsub.Conn
	states  chan keys.State
	welcome pubsub.Welcome
}

// connect reaches the return port with the key of a name, which it makes if need be.
func (r *rig) connect(name string) *peer {
	r.t.Helper()
	pair, err := keys.LoadPair(r.path("peers"), name)
	r.must(err)
	p := &peer{rig: r, states: make(chan keys.State, 10)}
	p.own, err = pair.Certificate()
	r.must(err)
	p.conn = p.dial(r.ReturnPort, pubsub.Dealer)
	var mux pubsub.Mux[*peer]
	pubsub.OnNotice(&mux, pubsub.KeyStatus, func(p *peer, state keys.State) { p.states <- state })
	go mux.Serve(p.conn, p) //nolint:errcheck // the reason is also the cause of conn.Context
	return p
}

func (p *peer) dial(port int, socket pubsub.Socket) *pubsub.Conn {
	p.t.Helper()
	conn, err := pubsub.Dial(p.t.Context(), fmt.Sprintf("127.0.0.1:%d", port), socket, p.own, func(keys.Public) error { return nil })
	p.must(err)
	p.t.Cleanup(conn.Close)
	return conn
}

func request[Request, Reply any](p *peer, call pubsub.Call[Request, Reply], body Request) (Reply, error) {
	return call.Ask(p.t.Context(), p.conn, body)
}

// try sends a request of any kind, with a body of any shape or size.
func (p *peer) try(kind string, body any) error {
	_, err := request(p, pubsub.Call[any, pack.Value]{Kind: kind, Large: true}, body)
	return err
}

// offer claims an id, and returns the state in which the master leaves the key waiting.
func (p *peer) offer(id string) keys.State {
	p.t.Helper()
	go request(p, pubsub.SayHello, pubsub.Hello{ID: id, Daemon: true}) //nolint:errcheck // the state tells
	return next(p.rig, p.states)
}

// accepted returns a peer that the master has welcomed as id, and that has yet to subscribe.
func (r *rig) accepted(id string) *peer {
	r.t.Helper()
	p := r.connect(id)
	r.write(keysDir+"/minions/"+id, r.read("peers/"+id+".pub"))
	var err error
	p.welcome, err = request(p, pubsub.SayHello, pubsub.Hello{ID: id, Daemon: true})
	r.must(err)
	r.must(p.try(pubsub.ReportGrains.Kind, pack.Of(value.MapOf("os", "Test"))))
	return p
}

func (p *peer) subscribe(topic string) (*pubsub.Conn, <-chan pubsub.Job) {
	p.t.Helper()
	conn, jobs := p.dial(p.PublishPort, pubsub.Sub), make(chan pubsub.Job, 100)
	p.must(conn.Subscribe(topic))
	var mux pubsub.Mux[*peer]
	pubsub.OnNotice(&mux, pubsub.Published, func(_ *peer, job pubsub.Job) { jobs <- job })
	go mux.Serve(conn, p) //nolint:errcheck // as above
	return conn, jobs
}

// join returns an accepted peer with a session, and the jobs that it is sent.
func (r *rig) join(id string) (*peer, <-chan pubsub.Job) {
	r.t.Helper()
	p := r.accepted(id)
	_, jobs := p.subscribe(p.welcome.Topic)
	r.await("- "+id+"\n", func() string { return r.ctl("run", "manage.present") })
	return p, jobs
}

// next waits for less time than the master would take to drop a silent peer anyway.
func next[T any](r *rig, channel <-chan T) (item T) {
	r.t.Helper()
	select {
	case item = <-channel:
	case <-time.After(pubsub.Silence - 2*time.Second):
		r.t.Fatal("nothing came")
	}
	return item
}

func (r *rig) awaitClosed(conn *pubsub.Conn) {
	r.t.Helper()
	next(r, conn.Context().Done())
}

func returning(jid string, v any) pubsub.Result {
	return pubsub.Result{JID: jid, Status: pubsub.Returned, Value: pack.Of(value.Of(v))}
}
