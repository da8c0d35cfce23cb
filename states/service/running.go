package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/service"
	"brine/states"
)

type runArgs struct {
	Name      string  `arg:"name,required" doc:"The service, or any unit of systemd."`
	Enable    *bool   `arg:"enable" doc:"Whether it starts at boot. If not given, that is left as it is."`
	Signature string  `arg:"sig" doc:"Under SysV init, look for a command line that matches this pattern instead of asking the script."`
	InitDelay float64 `arg:"init_delay" doc:"Seconds to wait after the action, before the service is checked."`
	service.SystemdArgs
	Reload  bool  `arg:"reload" doc:"Reload instead of restarting when a watched state changes."`
	Force   bool  `arg:"force" doc:"With reload, restart a service that cannot reload."`
	Restart bool  `arg:"restart" alias:"full_restart" doc:"Restart when a watched state changes. Without reload, that happens in any case."`
	Enabled *bool `arg:"enabled" doc:"Refused, as a common slip for enable."`
}

var lacksBeacons = []string{"beacon", "beacon_data"}

func runningState() *states.Func {
	return states.Declare(function.Info{
		Name: "service.running", Lacks: lacksBeacons,
		Doc:     "Ensures that a service runs. When a watched state changes, it is restarted or reloaded.",
		Example: "- name: nginx\n- enable: True\n- reload: True\n- watch:\n  - file: /etc/nginx/nginx.conf",
	}, func(c *states.Context, a runArgs) (*states.Change, error) { return run(c, a, up) })
}

func deadState() *states.Func {
	return states.Declare(function.Info{
		Name: "service.dead", Lacks: lacksBeacons,
		Doc: "Ensures that a service does not run. One that does not exist counts as dead.", Example: "- name: nginx\n- enable: False",
	}, func(c *states.Context, a runArgs) (*states.Change, error) { return run(c, a, down) })
}

// goal is what service.running or service.dead is after, with its comments.
type goal struct {
	running                          bool
	action                           service.Action
	condition, pending, done, failed string
}

var (
	up   = goal{true, service.Start, "running", "Service %s is set to start", "Started service %s", "Service %s failed to start: %w"}
	down = goal{false, service.Stop, "dead", "Service %s is set to be killed", "Service %s was killed", "Service %s failed to die: %w"}
)

func (g goal) reachedBy(status service.Status) bool {
	return status.Running == g.running && (g.running || !status.Starting)
}

func run(c *states.Context, a runArgs, g goal) (*states.Change, error) {
	if a.Enabled != nil {
		return nil, fmt.Errorf(`Service %s uses non-existent option "enabled".  Perhaps "enable" option was intended?`, a.Name)
	}
	s, err := observe(c, a.Name, a.Signature, a.NoBlock)
	var change *states.Change
	switch {
	case err != nil:
		return nil, err
	case !s.Available && g.running:
		err = s.missing()
	case !s.Available:
		change, err = s.absent()
	default:
		change = s.unmaskedFirst(a.SystemdArgs, s.towards(g, a))
	}
	if change == nil {
		change = &states.Change{}
	}
	change.OnWatch = func() (*states.Change, error) { return onWatch(c, a, g) }
	return change, err
}

func (s *subject) towards(g goal, a runArgs) *states.Change {
	settled := fmt.Sprintf("The service %s is already %s", s.Name, g.condition)
	switch {
	case !g.reachedBy(s.Status):
		return &states.Change{
			Comment: fmt.Sprintf(g.pending, s.Name),
			Effects: s.leaving(g.running, a.Enable),
			Apply:   func() (states.Outcome, error) { return s.reach(g, a) },
		}
	case s.bootDiffers(a.Enable):
		return s.bootChange(*a.Enable)
	// With a trigger, the restart reloads systemd, and a change here would take the restart's place.
	case s.Stale && g.running && len(s.c.Triggers()) == 0:
		return &states.Change{
			Comment: settled + "; systemd is set to read its changed unit file",
			Effects: s.leaving(true, nil),
			Apply:   func() (states.Outcome, error) { return s.reloadSystemd(settled) },
		}
	}
	return &states.Change{Comment: settled}
}

func (s *subject) reloadSystemd(comment string) (states.Outcome, error) {
	if err := service.ReloadSystemd(s.c.Host); err != nil {
		return states.Outcome{}, err
	}
	return states.Outcome{Comment: comment + "; systemd has read its changed unit file", Changes: value.MapOf("daemon-reload", true)}, nil
}

// reach starts or stops the service. Whether that works or not, it then enables or disables it.
func (s *subject) reach(g goal, a runArgs) (states.Outcome, error) {
	outcome, condition := states.Outcome{}, g.condition
	// An action that is only queued cannot be checked yet.
	queued := s.Own || a.NoBlock && s.UnderSystemd()
	err := s.doUntil(g.action, a.InitDelay, func(after service.Status) bool { return queued || g.reachedBy(after) })
	if err != nil {
		err, condition = fmt.Errorf(g.failed, s.Name, err), "not "+condition
	} else {
		outcome = states.Outcome{Comment: fmt.Sprintf(g.done, s.Name), Changes: s.changed(g.running)}
	}
	if s.bootDiffers(a.Enable) {
		if switched, bootErr := s.setBoot(*a.Enable, condition); bootErr != nil {
			err = errors.Join(err, bootErr)
		} else {
			outcome = switched
		}
	} else if a.Enable != nil && err == nil {
		outcome.Comment = s.bootKept(*a.Enable, condition)
	}
	if a.InitDelay > 0 && g.running && err == nil {
		outcome.Comment += fmt.Sprintf("\nDelayed return for %g seconds", a.InitDelay)
	}
	return outcome, err
}

func (s *subject) doAndWait(action service.Action, seconds float64) error {
	if err := s.Do(action); err != nil {
		return err
	}
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		return nil
	case <-s.c.Ctx.Done():
		return context.Cause(s.c.Ctx)
	}
}
