package master

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/master/api"
	"brine/internal/pack"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
)

// maxCalls bounds the runners and wheel functions that users of the API have under way.
const maxCalls = 1000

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
	if err := cmp.Or(f.Check(args), checkArguments(registry, call)); err != nil {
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
		c := ownCall{operator: o, name: kind + "." + call.Function, jid: jid, started: time.Now()}
		result := o.callAs(jid, kind, call)
		if keep && f.Output != "highstate" { // an orchestration has been recorded
			g.logFailure(c.keep(registry, f, call, result))
		}
		ended <- result
	}()
	return jid, ended, nil
}

// callAs is call under an id that was handed out before.
func (o *operator) callAs(jid, kind string, call pubsub.Invocation) pubsub.Result {
	o.promisedJID = jid
	result, err := o.call(kind, call)
	if err != nil {
		return pubsub.Result{JID: jid, Status: pubsub.Returned, Value: pack.Of(value.String(err.Error())), Code: 1}
	}
	return result
}

// keep puts in the job store as much of a call and its result as the event bus gets.
func (c ownCall) keep(registry function.Catalog, f *runner, call pubsub.Invocation, result pubsub.Result) (err error) {
	defer value.Catch(&err)
	masker := secret.NewMasker(secret.Keys(c.config.Texts("secret_keys")).InArgs(&f.Signature, words.Args(&f.Signature, call, nil)))
	_, arguments := words.Describe(registry, []pubsub.Invocation{call}, nil)
	c.arguments, result.Value = masker.Value(arguments), pack.Of(masker.Value(forEvent(f.Name, control.Answer(result))))
	c.record(result)
	return nil
}
