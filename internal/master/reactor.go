package master

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/semaphore"

	"brine/internal/control"
	"brine/internal/event"
	"brine/internal/extension"
	"brine/internal/master/reactor"
	"brine/internal/value"
)

// reactorUser is the user of what the reactor starts.
const reactorUser = "Reactor"

// reacting takes events one at a time, so that their jobs go out in their order. Only runners go on beside it.
type reacting struct {
	*master
	rules   reactor.Rules
	workers *semaphore.Weighted
	backlog *semaphore.Weighted // bytes, of the runners that work or wait for a worker
}

// startReactor listens before the ports open, so that it misses no minion's start.
func (m *master) startReactor() error {
	setting, _ := m.config.Get("reactor")
	rules, err := reactor.ReadRules(setting)
	if len(rules) > 0 {
		r := &reacting{m, rules, semaphore.NewWeighted(int64(max(m.config.Int("reactor_worker_threads"), 1))), semaphore.NewWeighted(event.MaxWaiting)}
		go r.serve(m.events.ListenSteadily(rules.Wants))
	}
	return err
}

func (r *reacting) serve(events *event.Listener) {
	self := control.Self()
	for r.ctx.Err() == nil {
		e, err := events.Next(r.ctx)
		if err == nil {
			caller := control.Caller{UID: self.UID, Name: reactorUser, Who: fmt.Sprintf("the reactor, for %.200s", e.Tag)}
			err = r.react(&operator{master: r.master, caller: caller}, e)
		}
		r.report(e, err)
	}
}

func (r *reacting) report(e event.Event, err error) {
	if err != nil && r.ctx.Err() == nil {
		// The faulty line may quote the event's secrets.
		r.log.Error("the reactor: "+r.maskerOf(e).Text(withoutSnippets(err.Error())), "tag", e.Tag)
	}
}

func (r *reacting) react(o *operator, e event.Event) error {
	data, err := e.Data.UnpackMap()
	// The reactor does not answer its own deeds, or one rule could feed itself for ever. It does answer minions' results.
	if err != nil || data.At("user") == value.String(reactorUser) && !strings.Contains(e.Tag, "/ret/") {
		return err
	}
	ctx, cancel := context.WithTimeout(r.ctx, renderTime)
	defer cancel()
	host, _ := o.host(ctx)
	defer extension.Attach(host)()
	actions, faults := r.rules.React(host, e.Tag, data)
	for _, action := range actions {
		faults = errors.Join(faults, r.take(o, e, action))
	}
	return faults
}

func (r *reacting) take(o *operator, e event.Event, action reactor.Action) (err error) {
	switch action.Kind {
	case reactor.Local:
		var receipt control.Receipt
		if receipt, err = r.publish(o.caller, action.Job, nil); err == nil && receipt.JID == "" {
			r.log.Warn("the reactor: no minion matches the target of "+action.ID, "tag", e.Tag)
		}
	case reactor.Wheel:
		err = o.perform(action.Kind, action.Call)
	case reactor.Runner:
		err = r.inBackground(len(action.Call.Positional)+len(action.Call.Keywords)+len(e.Data), func() {
			r.report(e, about(action, o.perform(action.Kind, action.Call)))
		})
	}
	return about(action, err)
}

func about(action reactor.Action, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", action.ID, err)
	}
	return nil
}

// inBackground waits only if too many runners wait already.
func (r *reacting) inBackground(size int, work func()) error {
	const goroutine = 8 << 10
	weight := min(int64(size+goroutine), event.MaxWaiting)
	if err := r.backlog.Acquire(r.ctx, weight); err != nil {
		return err
	}
	go func() {
		defer r.backlog.Release(weight)
		if r.workers.Acquire(r.ctx, 1) == nil {
			defer r.workers.Release(1)
			work()
		}
	}()
	return nil
}
