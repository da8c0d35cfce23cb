package salt

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/value"
	"brine/states"
)

type stateArgs struct {
	Name string `arg:"name,required" doc:"Only names the step."`
	Fleet
	Highstate  bool        `arg:"highstate" doc:"Apply all that the top file gives to each minion."`
	SLS        []string    `arg:"sls" doc:"The SLS files to apply."`
	Top        string      `arg:"top" doc:"Apply all that this top file gives to each minion."`
	Saltenv    string      `arg:"saltenv" doc:"The environment of the SLS files."`
	Test       *bool       `arg:"test" doc:"Have the minions make a dry run. In a dry run of the orchestration they always do."`
	Pillar     *value.Map  `arg:"pillar" doc:"Data to merge over each minion's pillar."`
	Pillarenv  string      `arg:"pillarenv" doc:"The environment of the pillar."`
	Exclude    value.Value `arg:"exclude" doc:"SLS files to leave out, or a list of {id: ID} and {sls: GLOB}."`
	AllowFail  int         `arg:"allow_fail" doc:"How many minions may fail."`
	Concurrent bool        `arg:"concurrent" doc:"Changes nothing: a state run always waits for its turn."`
	Queue      value.Value `arg:"queue" doc:"Changes nothing: a state run always waits for its turn."`
}

func (a stateArgs) call() (name string, args function.Args, err error) {
	switch {
	case a.Highstate:
		name = "state.highstate"
	case a.Top != "":
		name, args = "state.top", function.Positional(a.Top)
	case len(a.SLS) > 0:
		name, args = "state.sls", function.Positional(strings.Join(a.SLS, ","))
	default:
		err = errors.New("No highstate or sls specified, no execution made")
	}
	args.Keywords = value.NewMap(0)
	for key, v := range value.MapOf("pillar", a.Pillar, "pillarenv", a.Pillarenv, "saltenv", a.Saltenv, "exclude", a.Exclude).All() {
		if value.Truth(v) {
			args.Keywords.SetKey(key, v)
		}
	}
	if a.Test != nil {
		args.Keywords.Set("test", value.Bool(*a.Test))
	}
	return name, args, err
}

// state can tell what differs only by asking the minions, so a dry run has them make their own.
func state(c *states.Context, args stateArgs) (*states.Change, error) {
	change := &states.Change{Apply: func() (states.Outcome, error) { return args.run(c) }}
	change.Foresee = func() (*states.Change, error) {
		dry := args
		dry.Test = new(true)
		outcome, err := dry.run(c)
		if err != nil || outcome.Changes == nil {
			return &states.Change{Comment: outcome.Comment, Notes: outcome.Changes}, err
		}
		return &states.Change{Comment: outcome.Comment, Predicted: outcome.Changes, Apply: change.Apply}, nil
	}
	change.OnlyForesee = args.Test != nil && *args.Test
	return change, nil
}

func (a stateArgs) run(c *states.Context) (outcome states.Outcome, err error) {
	name, args, err := a.call()
	if err != nil {
		return outcome, err
	}
	results, err := a.gather(c, name, args, true)
	if err == nil && len(results) == 0 && a.expects(true) {
		err = errors.New("No minions returned")
	}
	if err != nil {
		return outcome, err
	}
	changed := value.NewMap(0)
	var failures, unchanged []string
	for _, r := range results {
		if answer := control.Answer(r.Result); failed(r.Result) || hasChanges(answer) {
			changed.Set(r.Minion, answer)
		} else {
			unchanged = append(unchanged, r.Minion)
		}
		if failed(r.Result) && !a.mayFail(r.Minion) {
			failures = append(failures, r.Minion)
		}
	}
	outcome.Comment = "States ran successfully."
	if changed.Len() > 0 {
		outcome.Changes = value.MapOf("out", "highstate", "ret", changed)
		outcome.Comment += fmt.Sprintf(" Updating %s.", strings.Join(changed.Names(), ", "))
	}
	if unchanged != nil {
		outcome.Comment += fmt.Sprintf(" No changes made to %s.", strings.Join(unchanged, ", "))
	}
	if len(failures) > a.AllowFail {
		err = fmt.Errorf("Run failed on minions: %s", strings.Join(failures, ", "))
	}
	return outcome, err
}

// hasChanges says whether any state of a run has changed something, or would.
func hasChanges(run value.Value) bool {
	results, _ := run.(*value.Map)
	for _, v := range results.All() {
		if result, isMap := v.(*value.Map); isMap && (value.Truth(result.At("changes")) || result.At("result") == nil) {
			return true
		}
	}
	return false
}
