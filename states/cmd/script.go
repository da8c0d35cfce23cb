package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/cmd"
	"brine/modules/fetch"
	"brine/states"
)

type scriptArgs struct {
	Name string `arg:"name,required" doc:"The script, unless source is given. What follows the first space is its arguments, unless args is given."`
	cmd.Script
	options
	cmd.Variables
}

func scriptStates() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "cmd.script", Lacks: lacks,
			Doc:     "Fetch a script and run it.\nIt runs every time, unless creates, unless, onlyif or onchanges holds it back.",
			Example: "salt://scripts/setup.sh:\n  cmd.script:\n    - args: --quiet\n    - creates: /opt/app",
		}, script),
		states.Declare(function.Info{
			Name: "cmd.wait_script", Lacks: lacks,
			Doc:     "Fetch a script and run it when a watched state has changed.",
			Example: "salt://scripts/reindex.sh:\n  cmd.wait_script:\n    - watch:\n      - file: /etc/app.conf",
		}, onWatch(script)),
	}
}

func script(c *states.Context, a scriptArgs) (*states.Change, error) {
	if err := a.Misspelt(a.Template, c.States, c.Function); err != nil {
		c.Warn(err.Error())
	}
	// No earlier state can add a script to the state tree, so a dry run can tell that it is missing.
	if s := a.named(a.Name); strings.HasPrefix(s.Source, "salt://") {
		if _, err := a.find(c, s); err != nil {
			return nil, err
		}
	}
	return a.change(c, a.Name, "Command '"+fetch.Redact(a.Name)+"'", func(name string, o cmd.Options) (cmd.Result, error) {
		s := a.named(name)
		file, err := a.find(c, s)
		if err != nil {
			return cmd.Result{}, err
		}
		return s.Run(c.Host, file, a.variables(), o)
	})
}

func (a scriptArgs) variables() *value.Map {
	variables := a.Merged()
	if a.FormerRunAs != nil && !variables.Has("user") {
		variables.Set("user", a.FormerRunAs)
	}
	return variables
}

func (a scriptArgs) named(name string) cmd.Script {
	first, rest, _ := strings.Cut(name, " ")
	return cmd.Script{Source: cmp.Or(a.Source, first), Args: cmp.Or(a.Args, cmd.Line(rest))}
}

func (a scriptArgs) find(c *states.Context, s cmd.Script) (*fetch.File, error) {
	file, err := s.Find(c.Host, a.Options)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("Unable to cache script %s from saltenv '%s'", fetch.Redact(s.Source), cmp.Or(a.Saltenv, c.Saltenv))
	}
	return file, err
}
