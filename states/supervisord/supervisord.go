// Package supervisord holds the states of the processes that Supervisor runs.
// It may import states, toolplan and modules.
package supervisord

import (
	"errors"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/supervisord"
	"brine/states"
	"brine/states/toolplan"
)

type runningArgs struct {
	Name    string `arg:"name,required" doc:"A process, or a group followed by a colon."`
	Restart *bool  `arg:"restart" doc:"If true, restart it on every run; if false, not even when a watched state changes."`
	Update  bool   `arg:"update" doc:"First put every change of Supervisor's configuration into effect."`
	supervisord.Control
}

type deadArgs struct {
	Name string `arg:"name,required" doc:"A process, or a group followed by a colon."`
	supervisord.Control
}

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		toolplan.Declare(function.Info{Name: "supervisord.running", Doc: "Make sure that Supervisor runs a process.", Example: "- name: worker\n- watch:\n  - file: /etc/worker.ini"}, running),
		toolplan.Declare(function.Info{Name: "supervisord.dead", Doc: "Make sure that a process of Supervisor is stopped.", Example: "- name: worker"}, dead),
	}
}

// A target is a process or a group, as it is now.
type target struct {
	supervisord.Control
	c          *states.Context
	name, noun string
	up, down   int
}

func observe(c *states.Context, control supervisord.Control, name string) (target, error) {
	t := target{Control: control, c: c, name: strings.TrimSuffix(name, "*"), noun: "service"}
	isGroup := strings.HasSuffix(t.name, ":")
	if isGroup {
		t.noun = "group"
	}
	all, err := t.Status(c.Host, "")
	if _, refused := errors.AsType[*supervisord.RefusedError](err); refused {
		return t, &states.MissingError{Err: err}
	}
	for _, p := range all {
		switch {
		case p.Name != t.name && (!isGroup || !strings.HasPrefix(p.Name, t.name)):
		case p.Up():
			t.up++
		default:
			t.down++
		}
	}
	return t, err
}

func (t target) do(verb string) error {
	_, err := t.Do(t.c.Host, verb, t.name)
	return err
}

func (t target) step(would, did string, run func() error) *states.Change {
	return toolplan.Step{Would: "Service " + t.name + " " + would, Did: did, Changes: value.MapOf(t.name, did), Opaque: true}.By(run)
}

func dead(c *states.Context, a deadArgs) (*states.Change, error) {
	t, err := observe(c, a.Control, a.Name)
	switch {
	case err != nil:
		return nil, err
	case t.up+t.down == 0:
		return states.Unchanged("Service %s doesn't exist", t.name), nil
	case t.up == 0:
		return states.Unchanged("Service %s is not running", t.name), nil
	}
	return t.step("is set to be stopped", "Stopping service: "+t.name, func() error { return t.do("stop") }), nil
}

func running(c *states.Context, a runningArgs) (*states.Change, error) {
	change, err := a.change(c, a.Restart != nil && *a.Restart)
	if err == nil {
		change.OnWatch = func() (*states.Change, error) { return a.change(c, a.Restart == nil || *a.Restart) }
	}
	return change, err
}

func (a runningArgs) change(c *states.Context, restart bool) (*states.Change, error) {
	t, err := observe(c, a.Control, a.Name)
	if err != nil {
		return nil, err
	}
	if a.Update {
		if edited, err := t.edited(); err != nil {
			return nil, err
		} else if len(edited) > 0 {
			return t.step("will be updated", "Updating supervisor", func() error { return t.update(restart && !t.isIn(edited)) }), nil
		}
	}
	switch {
	case t.up+t.down == 0:
		return t.step("will be added and started", "Adding service: "+t.name, t.add), nil
	case restart && t.up > 0:
		return t.step("will be restarted", "Restarting "+t.noun+": "+t.name, func() error { return t.do("restart") }), nil
	case t.down > 0:
		return t.step("will be started", "Starting "+t.noun+": "+t.name, func() error { return t.do("start") }), nil
	}
	return states.Unchanged("Not starting already running %s: %s", t.noun, t.name), nil
}

// edited returns the programs whose configuration differs from what runs. Asking starts and stops nothing.
func (t target) edited() ([]string, error) {
	said, err := t.Do(t.c.Host, "reread", "")
	var programs []string
	for line := range strings.Lines(said) {
		if program, _, found := strings.Cut(line, ": "); found {
			programs = append(programs, program)
		}
	}
	return programs, err
}

func (t target) isIn(programs []string) bool {
	program, _, _ := strings.Cut(t.name, ":")
	return slices.Contains(programs, program)
}

func (t target) update(restart bool) error {
	if _, err := t.Do(t.c.Host, "update", ""); err != nil {
		return err
	}
	if restart {
		return t.do("restart")
	}
	return t.do("start")
}

func (t target) add() error {
	if _, err := t.edited(); err != nil {
		return err
	}
	if err := t.do("add"); err != nil {
		return err
	}
	return t.do("start")
}
