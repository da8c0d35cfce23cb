// Package cmd holds the states that run commands and scripts. It may import states and modules.
package cmd

import (
	"errors"
	"os"
	"path/filepath"

	"brine/internal/account"
	"brine/modules/cmd"
	"brine/states"
)

// States returns the cmd states.
func States() []*states.Func { return append(runStates(), scriptStates()...) }

var lacks = []string{"password", "root", "encoded_cmd", "log_callback"}

// options are those of every cmd state.
type options struct {
	cmd.Options
	Stateful      stateful `arg:"stateful" doc:"The command says whether it changed anything: in JSON, or in a last line such as changed=yes comment='text'."`
	IgnoreTimeout bool     `arg:"ignore_timeout" doc:"Count a command that the timeout ended as a success."`
}

// change describes a command that has yet to run.
func (o options) change(c *states.Context, pending, done string, run func(cmd.Options) (cmd.Result, error)) (*states.Change, error) {
	if err := o.checkPrerequisites(c); err != nil {
		return nil, err
	}
	o.PythonShell = new(true)
	return &states.Change{Comment: pending, Opaque: true, Apply: func() (states.Outcome, error) {
		result, err := run(o.Options)
		if err != nil {
			return states.Outcome{}, err
		}
		if result.TimedOut && o.IgnoreTimeout {
			result.Retcode = new(0)
		}
		outcome := states.Outcome{Comment: done, Changes: result.Map()}
		if o.Stateful.on {
			outcome, err = interpret(result)
		}
		if err == nil && result.Status() != 0 {
			err = errors.New(outcome.Comment)
		}
		return outcome, err
	}}, nil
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
