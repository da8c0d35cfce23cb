package service

import (
	"fmt"

	"brine/internal/function"
	"brine/modules/service"
	"brine/states"
)

type modWatchArgs struct {
	runArgs
	Function string `arg:"sfun,required" doc:"The state whose answer to a change is wanted: running or dead."`
}

func modWatchState() *states.Func {
	return states.Declare(function.Info{
		Name:    "service.mod_watch",
		Doc:     "Does what service.running or service.dead does when a watched state changes. It acts on every run.",
		Example: "- name: nginx\n- sfun: running\n- onchanges:\n  - file: /etc/nginx/nginx.conf",
	}, func(c *states.Context, a modWatchArgs) (*states.Change, error) {
		switch a.Function {
		case up.condition:
			return onWatch(c, a.runArgs, up)
		case down.condition:
			return onWatch(c, a.runArgs, down)
		}
		return nil, fmt.Errorf("Unable to trigger watch for service.%s", a.Function)
	})
}

// onWatch looks at the service afresh, because a listener runs long after its state.
func onWatch(c *states.Context, a runArgs, g goal) (*states.Change, error) {
	s, err := observe(c, a.Name, a.Signature, a.NoBlock)
	switch {
	case err != nil:
		return nil, err
	case !g.running && g.reachedBy(s.Status):
		return states.Unchanged("Service is already stopped"), nil
	case !s.Available:
		return nil, s.missing()
	}
	action, verb, participle := answer(a, g, s.Running)
	return &states.Change{
		Comment: "Service is set to be " + participle,
		Effects: s.leaving(g.running, nil),
		Apply: func() (states.Outcome, error) {
			if err := s.doAndWait(action, a.InitDelay); err != nil {
				return states.Outcome{}, fmt.Errorf("Failed to %s the service: %w", verb, err)
			}
			return states.Outcome{Comment: "Service " + participle, Changes: s.changed(true)}, nil
		},
	}, nil
}

func answer(a runArgs, g goal, running bool) (action service.Action, verb, participle string) {
	switch {
	case !g.running:
		return service.Stop, "stop", "stopped"
	case !running:
		return service.Start, "start", "started"
	case a.Reload && a.Force:
		return service.ForceReload, "forcefully reload", "forcefully reloaded"
	case a.Reload:
		return service.Reload, "reload", "reloaded"
	}
	return service.Restart, "restart", "restarted"
}
