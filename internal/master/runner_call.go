package master

import (
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/secret"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	"brine/pubsub"
)

func (o *operator) run(call pubsub.Invocation) (pubsub.Result, error) {
	return o.call("runner", runners(), call)
}

// call runs a function of a kind, "runner" or "wheel", between its two events.
func (o *operator) call(kind string, registry *function.Registry[*runner], call pubsub.Invocation) (result pubsub.Result, err error) {
	defer value.Catch(&err)
	f, err := registry.Lookup(call.Function)
	if err != nil {
		return result, err
	}
	args := words.Args(&f.Signature, call, nil)
	secrets := secret.Keys(o.config.Texts("secret_keys")).InArgs(&f.Signature, args)
	_, arguments := words.Describe(registry, []pubsub.Invocation{call}, nil)
	started := time.Now()
	result.JID, result.Outputter = o.nextJID(started), f.Output
	if f.Effect == function.Writes {
		subject := strings.Join(value.Strs(value.Listed(secret.NewMasker(secrets).Value(arguments))), " ")
		o.logFailure(o.store.Audit(store.Entry{At: started, Who: o.caller.Who, Action: "run " + f.Name, Subject: subject}))
	}
	announce := func(suffix string, more *value.Map) {
		o.fire("salt/"+strings.TrimSuffix(kind, "ner")+"/"+result.JID+suffix, func() news {
			data := value.MapOf("fun", kind+"."+call.Function, "jid", result.JID, "user", o.caller.Name, "fun_args", arguments)
			data.Update(more)
			return news{data: data, secrets: secrets}
		})
	}
	announce("/new", nil)
	v, err := f.Call(o, args)
	if status, exited := err.(modules.Exit); exited { //nolint:errorlint // as in modules.Declare
		result.Code, err = int(status), nil
	}
	if special, ok := v.(printedAs); ok {
		v, result.Outputter = special.Value, special.outputter
	}
	if err != nil {
		v = value.String(err.Error())
	}
	announce("/ret", value.MapOf("return", forEvent(f.Name, v), "success", err == nil && result.Code == 0))
	result.Value = pack.Of(v)
	return result, err
}

// forEvent leaves out an answer that may quote the secrets of any minion.
func forEvent(name string, answer value.Value) value.Value {
	if _, isBool := answer.(value.Bool); !isBool && (strings.Contains(name, "pillar") || strings.Contains(name, "mine")) {
		return value.String(secret.Mask)
	}
	return answer
}
