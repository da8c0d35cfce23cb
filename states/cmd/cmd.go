// Package cmd holds the states that run commands and scripts. It may import states and modules.
package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/cmd"
	"brine/states"
)

// States returns the cmd states.
func States() []*states.Func { return append(runStates(), scriptStates()...) }

var lacks = []string{"password", "root", "encoded_cmd", "log_callback"}

// options are those of every cmd state.
type options struct {
	cmd.Options
	Stateful      stateful `arg:"stateful" doc:"The command says whether it changed anything: in JSON, or in a last line such as changed=yes comment='text'. A dry run asks the command in test_name."`
	IgnoreTimeout bool     `arg:"ignore_timeout" doc:"Count a command that the timeout ended as a success."`
	// The engine honours it, so that it holds for the state's conditions too.
	FormerRunAs value.Value `arg:"user" doc:"The former name of runas, which Salt 3006 ignores. It counts if runas is not given."`
}

// runner runs what a state's name, or its test_name, stands for.
type runner func(name string, o cmd.Options) (cmd.Result, error)

// change describes a command that has yet to run. Its comments begin with subject.
func (o options) change(c *states.Context, name, subject string, run runner) (*states.Change, error) {
	if err := o.checkPrerequisites(c); err != nil {
		return nil, err
	}
	change := &states.Change{
		Comment: subject + " would have been executed", Opaque: true,
		Apply: func() (states.Outcome, error) { return o.execute(name, subject, run) },
	}
	change.OnWatch = func() (*states.Change, error) { return change, nil }
	if o.Stateful.testName != "" {
		change.Foresee = func() (*states.Change, error) {
			outcome, err := o.execute(o.Stateful.testName, subject, run)
			if outcome.Changes.Len() == 0 {
				return &states.Change{Comment: outcome.Comment}, err
			}
			return &states.Change{Comment: outcome.Comment, Predicted: outcome.Changes, Opaque: true, Apply: change.Apply}, err
		}
	}
	return change, nil
}

func (o options) execute(name, subject string, run runner) (states.Outcome, error) {
	o.PythonShell = cmp.Or(o.PythonShell, new(true))
	result, err := run(name, o.Options)
	if err != nil {
		return states.Outcome{}, err
	}
	if result.TimedOut && o.IgnoreTimeout {
		result.Retcode = new(0)
	}
	outcome := states.Outcome{Comment: subject + " run", Changes: result.Map()}
	if o.Stateful.on && !result.TimedOut {
		outcome, err = interpret(result)
	}
	if err == nil && result.Status() != 0 {
		err = errors.New(cmp.Or(outcome.Comment, fmt.Sprintf("%s failed with exit status %d", subject, result.Status())))
	}
	return outcome, err
}

func (o options) checkPrerequisites(c *states.Context) error {
	if o.Cwd != "" && o.Template == "" {
		info, err := os.Stat(o.Cwd)
		if !c.Forecast.Exists(states.Path, filepath.Clean(o.Cwd), err == nil && info.IsDir()) {
			return states.Missing(`Desired working directory "%s" is not available`, o.Cwd)
		}
	}
	if user := o.User(c.Host); user != "" {
		if _, err := account.FindUser(user); !c.Forecast.Exists(states.User, user, !account.IsNotFound(err)) {
			return states.Missing("User '%s' is not available", user)
		}
	}
	return nil
}

// onWatch turns a state into one that acts only when a state that it watches has changed.
func onWatch[A any](observe func(*states.Context, A) (*states.Change, error)) func(*states.Context, A) (*states.Change, error) {
	return func(c *states.Context, a A) (*states.Change, error) {
		return &states.Change{OnWatch: func() (*states.Change, error) { return observe(c, a) }}, nil
	}
}
