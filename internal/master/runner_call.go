package master

import (
	"fmt"
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/program"
	"brine/internal/secret"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	"brine/pubsub"
	"brine/targeting"
)

func (o *operator) run(call pubsub.Invocation) (pubsub.Result, error) {
	return o.call("runner", call)
}

// call runs a function of a kind, "runner" or "wheel", between its two events.
func (o *operator) call(kind string, call pubsub.Invocation) (result pubsub.Result, err error) {
	defer value.Catch(&err)
	registry, family := runners(), "salt/run/"
	if kind == "wheel" {
		registry, family = wheels(), "salt/wheel/"
	}
	f, err := registry.Lookup(call.Function)
	if err != nil {
		return result, err
	}
	args := words.Args(&f.Signature, call, nil)
	_, arguments := words.Describe(registry, []pubsub.Invocation{call}, nil)
	c := ownCall{operator: o, name: kind + "." + call.Function, started: time.Now()}
	c.secrets = secret.Keys(o.config.Texts("secret_keys")).InArgs(&f.Signature, args)
	c.jid, c.arguments = o.nextJID(c.started), secret.NewMasker(c.secrets).Value(arguments)
	if f.Effect == function.Writes {
		subject := strings.Join(value.Strs(value.Listed(c.arguments)), " ")
		o.logFailure(o.store.Audit(store.Entry{At: c.started, Who: o.caller.Who, Action: "run " + f.Name, Subject: subject}))
	}
	c.announce(family+c.jid+"/new", nil)
	v, err := f.Call(o, args)
	result = pubsub.Result{JID: c.jid, Status: pubsub.Returned, Outputter: f.Output}
	if status, exited := err.(modules.Exit); exited { //nolint:errorlint // as in modules.Declare
		result.Code, err = int(status), nil
	} else if err != nil {
		v, result.Code = value.String(err.Error()), 1
	}
	if special, ok := v.(printedAs); ok {
		v, result.Outputter = special.Value, special.outputter
	}
	if result.Value = pack.Of(v); f.Output == "highstate" {
		c.record(result)
	}
	c.announce(family+c.jid+"/ret", value.MapOf("return", forEvent(f.Name, v), "success", result.Code == 0))
	return result, err
}

// perform is call for the master's own account, where a failure is all that is of interest.
func (o *operator) perform(kind string, call pubsub.Invocation) error {
	result, err := o.call(kind, call)
	if err == nil && result.Code != 0 {
		return fmt.Errorf("%s has failed; see '%s jobs.lookup_jid %s'", call.Function, program.Command("ctl run"), result.JID)
	}
	return err
}

// ownCall is a runner or a wheel function under way.
type ownCall struct {
	*operator
	name, jid string
	started   time.Time
	arguments value.Value // masked
	secrets   []string
}

func (c ownCall) announce(tag string, more *value.Map) {
	c.fire(tag, func() news {
		data := value.MapOf("fun", c.name, "jid", c.jid, "user", c.caller.Name, "fun_args", c.arguments)
		data.Update(more)
		return news{data: data, secrets: c.secrets}
	})
}

// record puts an orchestration in the job store.
func (c ownCall) record(result pubsub.Result) {
	id := c.identity().config.Text("id")
	request := store.Request{User: c.caller.Name, Target: id, TargetKind: targeting.Glob, Functions: []string{c.name}, Arguments: pack.Of(c.arguments)}
	c.logFailure(c.store.AddRun(store.Job{JID: c.jid, Started: c.started, Request: request}, store.Result{Minion: id, Result: result}))
}

// forEvent leaves out an answer that may quote the secrets of any minion, or the master's own.
func forEvent(name string, answer value.Value) value.Value {
	if _, isBool := answer.(value.Bool); !isBool && (strings.Contains(name, "pillar") || strings.Contains(name, "mine") || name == "config.get") {
		return value.String(secret.Mask)
	}
	return answer
}
