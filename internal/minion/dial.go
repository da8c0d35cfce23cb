package minion

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"brine/internal/config"
	"brine/internal/program"
	"brine/internal/value"
	"brine/internal/version"
	"brine/keys"
	"brine/pubsub"
)

// dialer opens sessions with a minion's masters.
type dialer struct {
	config  *config.Config
	masters []string // HOST:PORT, in the order to try
	pair    *keys.Pair
	own     tls.Certificate
}

func newDialer(c *config.Config) (*dialer, error) {
	d := &dialer{config: c}
	for _, master := range c.Texts("master") {
		if _, _, err := net.SplitHostPort(master); err != nil {
			master = net.JoinHostPort(strings.Trim(master, "[]"), c.Text("master_port"))
		}
		d.masters = append(d.masters, master)
	}
	if len(d.masters) == 0 || c.Text("master_type") == "disable" {
		return nil, fmt.Errorf("this minion has no master; name one in the setting master, or use '%s --local'", program.Command("salt-call"))
	}
	if c.Bool("random_master") {
		rand.Shuffle(len(d.masters), func(i, j int) { d.masters[i], d.masters[j] = d.masters[j], d.masters[i] })
	}
	var err error
	if d.pair, err = keys.LoadPair(c.Text("pki_dir"), "minion"); err != nil {
		return nil, err
	}
	d.own, err = d.pair.Certificate()
	return d, err
}

// session is the time from a master's welcome until either connection ends.
type session struct {
	address  string
	requests *pubsub.Conn
	welcome  pubsub.Welcome
	settings *value.Map

	// take is set once jobs may come on the connection for requests.
	take atomic.Pointer[func(*session, pubsub.Job)]

	reporting sync.Mutex
	reported  *loadedGrains
}

// notAccepted says that the master does not accept this minion's key.
type notAccepted struct {
	id, master string
	state      keys.State
}

func (e *notAccepted) Error() string {
	advice := map[keys.State]string{
		keys.Unaccepted: "has not accepted the key of %[2]s yet; on the master, run: %[3]s -a %[2]s",
		keys.Rejected:   "has rejected the key of %[2]s; to undo that, run on the master: %[3]s --include-rejected -a %[2]s",
		keys.Denied:     "holds another key for the id %[2]s; if this host replaces that one, run on the master: %[3]s -d %[2]s",
	}[e.state]
	return fmt.Sprintf("the master %[1]s "+cmp.Or(advice, "has deleted the key of %[2]s"), e.master, e.id, program.Command("salt-key"))
}

// greet returns a session once the key is accepted. With waiting set, the
// caller is a daemon: it is told why the key is not accepted, and waits on.
func (d *dialer) greet(ctx context.Context, address string, waiting func(error)) (*session, error) {
	conn, err := pubsub.Dial(ctx, address, pubsub.Dealer, d.own, func(key keys.Public) error { return keys.CheckMaster(d.config, key) })
	if err != nil {
		if _, unreachable := errors.AsType[*net.OpError](err); unreachable {
			return nil, fmt.Errorf("cannot reach the master %s: %w; check that it runs, and the setting master", address, err)
		}
		return nil, fmt.Errorf("cannot talk to the master %s: %w", address, err)
	}
	if err := keys.PinMaster(d.config, conn.Peer); err != nil {
		return nil, conn.Fail(err)
	}
	id := d.config.Text("id")
	var mux pubsub.Mux[*pubsub.Conn]
	pubsub.OnNotice(&mux, pubsub.KeyStatus, func(conn *pubsub.Conn, state keys.State) {
		if reason := (&notAccepted{id, address, state}); waiting != nil && state != "" {
			waiting(reason)
		} else {
			_ = conn.Fail(reason)
		}
	})
	s := &session{address: address, requests: conn}
	pubsub.OnNotice(&mux, pubsub.Published, func(_ *pubsub.Conn, job pubsub.Job) {
		if take := s.take.Load(); take != nil {
			(*take)(s, job)
		}
	})
	go mux.Serve(conn, conn) //nolint:errcheck // the reason is also the cause of conn.Context
	hello := pubsub.Hello{ID: id, Daemon: waiting != nil, PID: os.Getpid(), Version: version.Brine}
	if s.welcome, err = pubsub.SayHello.Ask(ctx, conn, hello); err == nil {
		s.settings, err = s.welcome.Settings.UnpackMap()
	}
	if err != nil {
		return nil, conn.Fail(err)
	}
	return s, nil
}

// subscribe has a session's jobs passed to take, and returns the function that waits for its end.
func (d *dialer) subscribe(s *session, take func(*session, pubsub.Job)) (await func() error, err error) {
	if strings.HasPrefix(s.welcome.Topic, pubsub.Balanced) {
		s.take.Store(&take)
		return func() error {
			<-s.requests.Context().Done()
			return context.Cause(s.requests.Context())
		}, s.requests.Send(pubsub.Subscribed.With(pubsub.Nothing{}))
	}
	jobs, err := d.dialPublisher(s)
	return func() error {
		defer context.AfterFunc(s.requests.Context(), jobs.Close)()
		var mux pubsub.Mux[*session]
		pubsub.OnNotice(&mux, pubsub.Published, take)
		return mux.Serve(jobs, s)
	}, err
}

// dialPublisher opens the session's second connection, to the same address and key as the first.
func (d *dialer) dialPublisher(s *session) (*pubsub.Conn, error) {
	host, _, _ := net.SplitHostPort(s.requests.Address())
	port := s.welcome.PublishPort
	// A minion behind a forwarded port names the one that it can reach.
	if own := d.config.Int("publish_port"); own != config.PublishPort {
		port = own
	}
	address := net.JoinHostPort(host, strconv.Itoa(port))
	jobs, err := pubsub.Dial(s.requests.Context(), address, pubsub.Sub, d.own, func(key keys.Public) error {
		if key != s.requests.Peer {
			return errors.New("another key answers there")
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot subscribe to jobs at %s: %w; both of the master's ports must be open", address, err)
	}
	return jobs, jobs.Subscribe(s.welcome.Topic)
}
