package master

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"brine/internal/api"
	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/secret"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
)

// gateway is the master as the REST API sees it. Its jobs take the same way as ctl's.
type gateway struct {
	*master
	calls atomic.Int32 // under way
}

// maxCalls bounds the runners and wheel functions that users of the API have under way.
const maxCalls = 1000

func (g *gateway) Rights(caller control.Caller) ([]value.Value, error) {
	return g.rules.ForLogin(caller)
}

func (g *gateway) Audit(caller control.Caller, action, subject string) {
	g.logFailure(g.store.Audit(store.Entry{At: time.Now(), Who: caller.Who, Action: action, Subject: fmt.Sprintf("%.200s", subject)}))
}

func (g *gateway) Publish(caller control.Caller, request control.Publication) (control.Receipt, error) {
	receipt, err := g.publish(caller, request, nil)
	return receipt, blame(err)
}

func (g *gateway) Gather(ctx context.Context, caller control.Caller, request control.Publication) ([]control.Event, error) {
	results, err := (&operator{master: g.master, caller: caller}).follow(ctx, request, request.Timeout)
	return results, blame(err)
}

// blame marks an error that is not the request's fault.
func blame(err error) error {
	if err != nil && strings.HasPrefix(err.Error(), "the job was not sent") {
		return fmt.Errorf("%w: %w", api.ErrUnavailable, err)
	}
	return err
}

func (g *gateway) Hook(tag string, data *value.Map, secrets []string) error {
	secrets = append(g.secretsIn(data), secrets...)
	if len(secrets) > maxEventSecrets {
		return fmt.Errorf("the body holds more than %d values that look like secrets, which is the limit", maxEventSecrets)
	}
	return g.offer(tag, func() news { return news{data: data, secrets: secrets} })
}

// functionsOf returns the functions of a kind that the API can call.
func functionsOf(kind, name string) *function.Registry[*runner] {
	switch {
	case kind == "runner":
		return runners()
	case keyMakers().Has(name):
		return keyMakers()
	}
	return wheels()
}

func (g *gateway) Call(caller control.Caller, kind string, call pubsub.Invocation, keep bool) (string, <-chan pubsub.Result, error) {
	registry := functionsOf(kind, call.Function)
	args := words.Args(words.SignatureOf(registry, call.Function), call, nil)
	if err := g.rules.ForCall(caller, kind, call.Function, args); err != nil {
		return "", nil, g.refuse(caller, pubsub.Job{Calls: []pubsub.Invocation{call}, Target: kind}, err)
	}
	f, err := registry.Lookup(call.Function)
	if err != nil {
		return "", nil, err
	}
	if err := f.Check(args); err != nil {
		return "", nil, err
	}
	// A right to a runner is a right to what it does, as in Salt. The records keep the user's name.
	o := &operator{master: g.master, caller: control.Caller{UID: os.Geteuid(), Name: caller.Name, Who: caller.Who}}
	jid, ended := g.nextJID(time.Now()), make(chan pubsub.Result, 1)
	if registry == keyMakers() {
		return jid, ended, o.makeKey(f, args, keep, ended)
	}
	if g.calls.Add(1) > maxCalls {
		g.calls.Add(-1)
		return "", nil, fmt.Errorf("%w: %d runners and wheel functions are under way", api.ErrUnavailable, maxCalls)
	}
	go func() {
		defer g.calls.Add(-1)
		ended <- o.callAs(jid, kind, f, call, keep)
	}()
	return jid, ended, nil
}

// callAs is call under an id that was handed out before. With keep, the job store gets what the event bus gets.
func (o *operator) callAs(jid, kind string, f *runner, call pubsub.Invocation, keep bool) pubsub.Result {
	c := ownCall{operator: o, name: kind + "." + call.Function, jid: jid, started: time.Now()}
	o.promisedJID = jid
	result, err := o.call(kind, call)
	if err != nil {
		result = pubsub.Result{JID: jid, Status: pubsub.Returned, Value: pack.Of(value.String(err.Error())), Code: 1}
	}
	if keep && f.Output != "highstate" { // call has recorded an orchestration
		masker := secret.NewMasker(secret.Keys(o.config.Texts("secret_keys")).InArgs(&f.Signature, words.Args(&f.Signature, call, nil)))
		_, arguments := words.Describe(functionsOf(kind, call.Function), []pubsub.Invocation{call}, nil)
		kept := result
		c.arguments, kept.Value = masker.Value(arguments), pack.Of(masker.Value(forEvent(f.Name, control.Answer(result))))
		c.record(kept)
	}
	return result
}
