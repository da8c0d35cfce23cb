// Package cluster makes a master one of several that share a database. It keeps
// the master on their list, reads their common log in order, and carries letters
// between them, in batches and encrypted. Who is alive, and what came first, is
// PostgreSQL's word alone. It may import store, keys and pack.
package cluster

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"brine/internal/store"
	"brine/keys"
)

// Follower is told of changes in the order of the log, by one goroutine at a time, as the
// handlers of letters are. It must not call Sync. After an error it is told the same again.
type Follower interface {
	KeysChanged(ids []string) error
	MinionsChanged(ids []string) error
	JobsHandedOver(jids []string) error
	MasterJoined()
	MasterGone(id int64)
	// CutOff says that the database has been out of reach for long.
	CutOff()
}

// Node is one master's place among the others.
type Node struct {
	ID   int64
	Slot int // below store.MaxMasters, and no other master's

	ctx      context.Context
	end      context.CancelCauseFunc
	store    *store.Shared
	sealer   *keys.Sealer
	log      *slog.Logger
	follower Follower
	handlers map[string]func(from int64, l letter) error

	contact atomic.Pointer[context.Context] // ends, for a cause, when the session does
	news    chan struct{}
	reading sync.Mutex
	passes  atomic.Int64 // over the log, that have begun
	caught  int64        // the last pass that succeeded; guarded by reading
	readTo  atomic.Int64

	outbox    outbox
	questions questions
}

// Join adds a master to the list. If the others expel it, the node calls end, which must end ctx.
// The caller sets its handlers, reads the database, and then calls Follow.
func Join(ctx context.Context, end context.CancelCauseFunc, s *store.Shared, name string, sealer *keys.Sealer, log *slog.Logger) (n *Node, err error) {
	n = &Node{ctx: ctx, end: end, store: s, sealer: sealer, log: log, news: make(chan struct{}, 1), handlers: map[string]func(int64, letter) error{}}
	n.outbox.filled, n.handlers[answerKind] = make(chan struct{}, 1), n.takeAnswer
	if n.ID, n.Slot, err = s.Join(name); err != nil {
		return nil, err
	}
	n.readTo.Store(n.ID)
	session, err := s.OpenSession(ctx, n.ID)
	if err != nil {
		return nil, errors.Join(err, s.Leave())
	}
	go n.keepSession(session, n.makeContact())
	return n, nil
}

// Follow reads what has come since Join, and goes on with that in the background.
func (n *Node) Follow(follower Follower) error {
	n.reading.Lock()
	n.follower = follower
	n.reading.Unlock()
	go n.readOnNews()
	go n.sendMail()
	go n.tend()
	return n.Sync()
}

// Leave hands this master's jobs over at once. If that cannot be done, the others notice soon enough.
func (n *Node) Leave() {
	if errors.Is(context.Cause(n.inContact()), context.Cause(n.ctx)) {
		_ = n.store.Leave()
	}
}

// Sync returns once the follower has been told of all that was written before the call.
func (n *Node) Sync() error {
	if err := n.catchUp(); err != nil {
		return err
	}
	_, err := n.masters() // the log keeps nothing for one that is expelled
	return err
}

// Leads says whether this is the oldest master, which does what only one may.
func (n *Node) Leads() bool {
	ids, err := n.masters()
	return err == nil && ids[0] == n.ID
}

func (n *Node) masters() ([]int64, error) {
	ids, err := n.store.Masters(n.inContact())
	if err == nil && !slices.Contains(ids, n.ID) {
		err = store.ErrExpelled
		n.end(err)
	}
	return ids, err
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
