package reactor

import (
	"errors"
	"fmt"
	"time"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
	"brine/targeting"
)

// The kinds of action.
const (
	Local  = "local"
	Runner = "runner"
	Wheel  = "wheel"
)

// Action is one thing to do.
type Action struct {
	ID, Kind string
	Call     pubsub.Invocation
	Job      control.Publication // of a Local one
}

// callArgs are the two ways to give a function's arguments.
type callArgs struct {
	Args       []value.Value `arg:"args"`
	Positional []value.Value `arg:"arg"`
	Keywords   *value.Map    `arg:"kwarg"`
}

type localArgs struct {
	callArgs
	Target  value.Value `arg:"tgt,required"`
	Kind    string      `arg:"tgt_type" alias:"expr_form"`
	Timeout float64     `arg:"timeout"`
	Batch   string      `arg:"batch"`
	Subset  int         `arg:"subset"`
	Name    string      `arg:"name"` // every declaration has one
}

// ownArgs are those of a runner, whose keywords may also stand beside the others.
type ownArgs struct {
	callArgs
	Others *value.Map `arg:"kwargs,keywords"`
}

func actionOf(chunk *compile.Chunk, warn func(error)) (Action, error) {
	given := function.Args{Keywords: chunk.Args.Clone(), Warn: warn}
	given.Keywords.Delete("order")
	given.Keywords.Delete("name_order")
	info := function.Info{Name: chunk.FullName(), Lacks: []string{"ret"}}
	switch chunk.Module {
	case Local, "cmd":
		return function.Declare(info, localAction).Call(chunk, given)
	case Runner, Wheel:
		if chunk.Name == chunk.ID {
			given.Keywords.Delete("name")
		}
		return function.Declare(info, ownAction).Call(chunk, given)
	}
	return Action{}, fmt.Errorf("a reaction starts with local, runner or wheel, and not with %s", chunk.Module)
}

func localAction(chunk *compile.Chunk, args localArgs) (Action, error) {
	call, err := args.call(chunk.Function, nil)
	job := pubsub.Job{Calls: []pubsub.Invocation{call}}
	job.TargetKind, job.Target = targeting.Given(args.Kind, args.Target)
	if args.Target == nil {
		err = errors.New("tgt is empty")
	}
	return Action{ID: chunk.ID, Kind: Local, Call: call, Job: control.Publication{
		Job: job, Subset: args.Subset, Pace: control.Pace{Batch: args.Batch}, Timeout: time.Duration(args.Timeout * float64(time.Second)),
	}}, err
}

func ownAction(chunk *compile.Chunk, args ownArgs) (Action, error) {
	call, err := args.call(chunk.Function, args.Others)
	return Action{ID: chunk.ID, Kind: chunk.Module, Call: call}, err
}

func (a callArgs) call(name string, others *value.Map) (pubsub.Invocation, error) {
	args := function.Args{Positional: a.Positional, Keywords: value.NewMap(0)}
	args.Keywords.Update(others)
	args.Keywords.Update(a.Keywords)
	for _, item := range a.Args {
		keywords, isMap := item.(*value.Map)
		if !isMap {
			return pubsub.Invocation{}, fmt.Errorf(`each item of args has the form "- NAME: VALUE"; put %s below arg`, value.Repr(item))
		}
		args.Keywords.Update(keywords)
	}
	return words.Typed(name, args), nil
}
