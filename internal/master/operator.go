package master

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/store"
	"brine/keys"
	"brine/pubsub"
)

// operator is a connection to the Unix socket.
type operator struct {
	*master
	conn    *pubsub.Conn
	caller  control.Caller
	watcher *watcher
	depth   int // of runners that call runners
	// promisedJID is the id of the next call, if a user of the API has been told it already.
	promisedJID string
}

// nextJID is the master's, after the id that has been promised.
func (o *operator) nextJID(now time.Time) string {
	if jid := o.promisedJID; jid != "" {
		o.promisedJID = ""
		return jid
	}
	return o.master.nextJID(now)
}

var operatorMux = sync.OnceValue(func() *pubsub.Mux[*operator] {
	mux := &pubsub.Mux[*operator]{}
	pubsub.OnCall(mux, control.Publish, (*operator).publishJob)
	onAdmin(mux, control.Run, (*operator).run)
	onAdmin(mux, control.ChangeKeys, (*operator).changeKeys)
	onAdmin(mux, control.TrustGrains, (*operator).trustGrains)
	return mux
})

func onAdmin[Request, Reply any](mux *pubsub.Mux[*operator], call pubsub.Call[Request, Reply], handle func(*operator, Request) (Reply, error)) {
	pubsub.OnCall(mux, call, func(o *operator, request Request) (reply Reply, err error) {
		if err := o.rules.ForAdmin(o.caller); err != nil {
			return reply, err
		}
		return handle(o, request)
	})
}

func (m *master) serveOperators(listener *net.UnixListener) {
	for {
		network, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			m.logFailure(err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		go func() {
			defer network.Close()
			if err := m.serveOperator(network); err != nil {
				m.log.Debug("an operator has left: " + err.Error())
			}
		}()
	}
}

func (m *master) serveOperator(network *net.UnixConn) error {
	caller, err := control.CallerOf(network)
	if err != nil {
		return err
	}
	conn, err := pubsub.OpenLocal(network, pubsub.Router)
	if err != nil {
		return err
	}
	defer context.AfterFunc(m.ctx, conn.Close)()
	if m.rules.Knows(caller) {
		conn.Trust()
	}
	o := &operator{master: m, conn: conn, caller: caller, watcher: &watcher{
		admin:   m.rules.ForAdmin(caller) == nil,
		started: func(start control.Start) { conn.Post(control.Started.With(start)) },
		event:   func(event control.Event) { conn.Post(control.Happened.With(event)) },
		jobs:    map[*job]bool{},
	}}
	defer m.unwatch(o.watcher)
	return operatorMux().Serve(conn, o)
}

func (o *operator) publishJob(request control.Publication) (control.Receipt, error) {
	if !request.Watch {
		return o.publish(o.caller, request, nil)
	}
	receipt, err := o.publish(o.caller, request, o.watcher)
	if o.conn.Context().Err() != nil {
		o.unwatch(o.watcher)
	}
	return receipt, err
}

func (o *operator) changeKeys(changes []control.KeyChange) (pubsub.Nothing, error) {
	defer o.announceKeys(changes)
	return pubsub.Nothing{}, errors.Join(ChangeKeys(o.config, o.store, o.caller, changes), o.keys.Sync())
}

// ChangeKeys moves or deletes keys, and notes who did. A full disk does not keep a key from being deleted.
func ChangeKeys(c *config.Config, s *store.Store, caller control.Caller, changes []control.KeyChange) (err error) {
	var entries []store.Entry
	for _, change := range changes {
		if !slices.Contains(keys.States, change.From) || change.To != "" && !slices.Contains(keys.States, change.To) {
			return errors.New("that is not a state of keys")
		}
		if moveErr := KeysOf(c, s).Move(change.ID, change.From, change.To); moveErr != nil {
			err = errors.Join(err, moveErr)
			continue
		}
		entries = append(entries, store.Entry{At: time.Now(), Who: caller.Who, Action: keyAction(change.To), Subject: change.ID})
	}
	if auditErr := s.Audit(entries...); auditErr != nil {
		return errors.Join(err, fmt.Errorf("the keys are changed, but the audit trail does not say so: %w", auditErr))
	}
	return err
}

func keyAction(to keys.State) string {
	if to == "" {
		return "deleted key"
	}
	return to.Word() + " key"
}

func (o *operator) trustGrains(ids []string) (nothing pubsub.Nothing, err error) {
	var entries []store.Entry
	for _, mn := range o.lookUp(ids) {
		mn.facts.Lock()
		err = errors.Join(err, o.trustReport(mn))
		mn.facts.Unlock()
		entries = append(entries, store.Entry{At: time.Now(), Who: o.caller.Who, Action: "trusted grains", Subject: mn.id})
	}
	return nothing, errors.Join(err, o.store.Audit(entries...))
}
