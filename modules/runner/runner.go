// Package runner lets what the master renders call its runners. It may import
// modules and the packages below it.
package runner

import (
	"context"
	"errors"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns saltutil.runner.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "saltutil.runner", Example: "mine.get tgt='web*' fun=network.ip_addrs", Lacks: []string{"full_return", "jid"},
			Doc: "Call a runner, from an orchestration, a reactor or a pillar file on the master.\nA pillar file may call only mine.get."}, call),
	}
}

// Caller calls a runner.
type Caller func(name string, args function.Args) (value.Value, error)

type callerKey struct{}

// With returns the context of a job in which saltutil.runner uses call.
func With(ctx context.Context, call Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, call)
}

// Args is a call of a runner.
type Args struct {
	Name       string        `arg:"name,required" doc:"The runner."`
	Positional []value.Value `arg:"arg" doc:"Its arguments."`
	Keywords   *value.Map    `arg:"kwarg" doc:"Its keywords."`
	Others     *value.Map    `arg:"kwargs,keywords" doc:"More of its keywords."`
}

// Joined returns the runner's own arguments.
func (a Args) Joined() function.Args {
	args := function.Args{Positional: a.Positional, Keywords: value.NewMap(0)}
	args.Keywords.Update(a.Keywords)
	args.Keywords.Update(a.Others)
	return args
}

func call(h *modules.Host, args Args) (value.Value, error) {
	run, onMaster := h.Ctx.Value(callerKey{}).(Caller)
	if !onMaster {
		return nil, errors.New("runners run on the master: use saltutil.runner in an orchestration, a reactor or a pillar file")
	}
	return run(args.Name, args.Joined())
}
