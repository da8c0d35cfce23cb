package master

import (
	"context"
	"slices"
	"strings"

	"brine/internal/control"
	"brine/internal/event"
	"brine/internal/function"
	agent "brine/internal/minion"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
)

func (g *gateway) Listen(ctx context.Context, caller control.Caller) func() (string, value.Value, error) {
	may := func(kind, name string) bool { return g.rules.ForCall(caller, kind, name, function.Args{}) == nil }
	v := viewer{g.master, caller, may("runner", "state.event"), may("runner", "jobs.list_job"), may("wheel", "key.list_all")}
	listener := g.events.Listen(func(string) bool { return true })
	context.AfterFunc(ctx, listener.Close)
	return func() (string, value.Value, error) {
		for {
			e, err := listener.Next(ctx)
			if err != nil {
				return "", nil, err
			}
			if !v.sees(e) {
				continue
			}
			tag, data, err := g.shown(e)
			if g.logFailure(err); err == nil {
				return tag, data, nil
			}
		}
	}
}

// viewer is a user of the API, who sees an event only if a request of theirs could show the same.
type viewer struct {
	*master
	caller          control.Caller
	all, jobs, keys bool // the user may read these whole
}

func (v viewer) sees(e event.Event) bool {
	parts := strings.Split(e.Tag, "/")
	switch {
	case v.all:
		return true
	case e.Tag == "salt/key" || e.Tag == "salt/auth":
		return v.keys
	case len(parts) < 4 || parts[0] != "salt" || parts[3] != "new" && parts[3] != "ret":
		return false
	case parts[1] == "job":
		return v.jobs || v.couldPublish(e)
	}
	return (parts[1] == "run" || parts[1] == "wheel") && v.couldCall(e)
}

// couldPublish says whether the user may run the same job, on the same minions.
func (v viewer) couldPublish(e event.Event) bool {
	data, _ := e.Data.Pick([]string{"fun", "arg", "fun_args", "id", "minions", "tgt", "tgt_type"}) // the master has packed it
	ids, arguments, byPillar := data.At("id"), data.At("fun_args"), false
	if data.Has("minions") {
		target, err := v.parseTarget(value.Str(data.At("tgt_type")), value.Str(data.At("tgt")), "")
		ids, arguments, byPillar = data.At("minions"), data.At("arg"), err != nil || target.UsesPillar()
	}
	permit, err := v.rules.ForJob(v.caller, pubsub.Job{Calls: describedCalls(data.At("fun"), arguments)}, byPillar, agent.Functions())
	named := value.Strs(value.Listed(ids))
	minions, view := v.lookUp(named), v.pillarView()
	return err == nil && len(minions) == len(named) && len(minions) > 0 &&
		!slices.ContainsFunc(minions, func(mn *minion) bool { return permit.On(v.subject(mn, view, nil)) != nil })
}

// describedCalls is the reverse of words.Describe. It returns at least one call.
func describedCalls(functions, arguments value.Value) (calls []pubsub.Invocation) {
	names, _ := value.Items(functions)
	lists := value.Listed(arguments)
	if len(names) == 0 || len(names) != len(lists) {
		names, lists = []value.Value{functions}, []value.Value{arguments}
	}
	for i, name := range names {
		calls = append(calls, words.Typed(value.Str(name), function.Args{Positional: value.Listed(lists[i])}))
	}
	return calls
}

// couldCall says whether the user may make the same call of a runner or a wheel function.
func (v viewer) couldCall(e event.Event) bool {
	data, _ := e.Data.Pick([]string{"fun", "fun_args"}) // the master has packed it
	kind, name, _ := strings.Cut(value.Str(data.At("fun")), ".")
	call := describedCalls(value.String(name), data.At("fun_args"))[0]
	return v.rules.ForCall(v.caller, kind, name, words.Args(words.SignatureOf(functionsOf(kind, name), name), call, nil)) == nil
}
