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

type functionArgs struct {
	Name string `arg:"name,required" doc:"The function."`
	Fleet
	Args     value.Value `arg:"arg" doc:"A list of its arguments."`
	Keywords *value.Map  `arg:"kwarg" doc:"Its keywords."`
	Judge    string      `arg:"fail_function" doc:"A function on the master that is given each result, and returns False for a failure."`
}

func callFunction(c *states.Context, args functionArgs) (*states.Change, error) {
	if text, isText := args.Args.(value.String); isText {
		c.Warn("Please specify 'arg' as a list of arguments.")
		args.Args = value.Of(strings.Fields(string(text)))
	}
	_, err := masterOf(c)
	return &states.Change{
		Comment: fmt.Sprintf("Function %s would be executed on target %s", args.Name, value.Str(args.Target)),
		Apply:   func() (states.Outcome, error) { return args.run(c) },
	}, err
}

func (a functionArgs) run(c *states.Context) (outcome states.Outcome, err error) {
	results, err := a.gather(c, a.Name, function.Args{Positional: value.Listed(a.Args), Keywords: a.Keywords}, false)
	if err == nil && len(results) == 0 {
		err = errors.New("No minions responded")
	}
	if err != nil {
		return outcome, err
	}
	answers := value.NewMap(len(results))
	outcome.Changes = value.MapOf("ret", answers)
	var failures []string
	for _, r := range results {
		answer := control.Answer(r.Result)
		answers.Set(r.Minion, answer)
		good := !failed(r.Result) && answer != value.Bool(false)
		if good && a.Judge != "" {
			verdict, err := c.Evaluate(a.Judge, function.Positional(answer))
			if err != nil {
				return outcome, fmt.Errorf("fail_function: %w", err)
			}
			good = value.Truth(verdict)
		}
		if !good && !a.mayFail(r.Minion) {
			failures = append(failures, r.Minion)
		}
	}
	ran := fmt.Sprintf("Function %s ran on %s.", a.Name, strings.Join(answers.Names(), ", "))
	if outcome.Comment = "Function ran successfully. " + ran; failures != nil {
		err = fmt.Errorf("Running function %s failed on minions: %s %s", a.Name, strings.Join(failures, ", "), ran)
	}
	return outcome, err
}
