package salt

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules/runner"
	"brine/pubsub"
	"brine/states"
)

func parallelRunners() *states.Func {
	return states.Declare(function.Info{
		Name: "salt.parallel_runners", Doc: "Call several runners at once, from an orchestration, and wait for all of them.",
		Example: "- runners:\n    web:\n      - name: state.orchestrate\n      - kwarg: {mods: orch.web}\n    manage.up: []",
	}, runInParallel)
}

type parallelArgs struct {
	Name    string      `arg:"name,required" doc:"Any text."`
	Runners value.Value `arg:"runners,required" doc:"Maps a label to the arguments of salt.runner, whose name is by default that label."`
}

// branch is one of the runners.
type branch struct {
	label  string
	call   pubsub.Invocation
	answer value.Value
	err    error
}

func runInParallel(c *states.Context, args parallelArgs) (*states.Change, error) {
	master, err := masterOf(c)
	if err != nil {
		return nil, err
	}
	branches, err := branchesOf(args.Runners)
	return &states.Change{Comment: "All runner functions would be executed.", Apply: func() (states.Outcome, error) {
		var group sync.WaitGroup
		for _, b := range branches {
			group.Go(func() { b.run(master) })
		}
		group.Wait()
		return states.Outcome{Comment: "All runner functions executed successfully.", Changes: changesOf(branches)}, failureOf(branches)
	}}, err
}

func branchesOf(given value.Value) (branches []*branch, err error) {
	runners, isMap := given.(*value.Map)
	if name, isText := given.(value.String); isText {
		runners = value.MapOf(string(name), nil)
	} else if !isMap {
		return nil, errors.New("The runners parameter must be a string or dict.")
	}
	bind := function.Declare(function.Info{Name: "a runner"}, func(_ struct{}, args runner.Args) (pubsub.Invocation, error) {
		return words.Typed(args.Name, args.Joined()), nil
	})
	for label, items := range runners.All() {
		b, keywords := &branch{label: value.Str(label)}, value.MapOf("name", label)
		for _, item := range value.Listed(items) {
			some, isMap := item.(*value.Map)
			if !isMap {
				return nil, fmt.Errorf("runners: %s needs a list of arguments, such as '- name: manage.up'", b.label)
			}
			keywords.Update(some)
		}
		if b.call, err = bind.Call(struct{}{}, function.Args{Keywords: keywords}); err != nil {
			return nil, fmt.Errorf("runners: %s: %w", b.label, err)
		}
		branches = append(branches, b)
	}
	return branches, nil
}

func (b *branch) run(master Master) {
	result, err := master.Call("runner", b.call)
	if err != nil {
		b.answer, b.err = value.String(err.Error()), err
		return
	}
	if b.answer, b.err = result.Value.Unpack(); result.Code != 0 {
		b.err = fmt.Errorf("see 'salt-run jobs.lookup_jid %s'", result.JID)
	}
}

func failureOf(branches []*branch) error {
	var lines []string
	for _, b := range branches {
		if b.err != nil {
			lines = append(lines, fmt.Sprintf("Runner %s failed: %v", b.label, b.err))
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

// changesOf gives what the runners changed if all are orchestrations, and else what they returned.
func changesOf(branches []*branch) *value.Map {
	answers, changes, orchestrations := value.NewMap(len(branches)), value.NewMap(0), 0
	for _, b := range branches {
		answers.Set(b.label, b.answer)
		if answer, _ := b.answer.(*value.Map); answer.At("outputter") == value.String("highstate") {
			orchestrations++
			if found := changesIn(answer.At("data")); value.Truth(found) {
				changes.Set(b.label, found)
			}
		}
	}
	if orchestrations < len(branches) {
		return value.MapOf("ret", answers)
	}
	return changes
}

// changesIn reduces each state's result to its changes, and leaves out those without any.
func changesIn(results value.Value) value.Value {
	byKey, _ := results.(*value.Map)
	if changes, isResult := byKey.At("changes").(*value.Map); isResult {
		if changes.At("out") == value.String("highstate") {
			return changes.At("ret")
		}
		return changes
	}
	found := value.NewMap(0)
	for key, inner := range byKey.All() {
		if changes := changesIn(inner); value.Truth(changes) {
			found.SetKey(key, changes)
		}
	}
	return found
}
