// Package service holds the states of services. It may import states,
// modules/service and the packages below them.
package service

import (
	"slices"

	"brine/internal/value"
	"brine/modules/service"
	"brine/states"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{runningState(), deadState(), enabledState(), disabledState(), maskedState(), unmaskedState(), modWatchState()}
}

// subject is a service as a state finds it: in a dry run, after the steps that are pending.
type subject struct {
	*service.Service
	service.Status
	c *states.Context
}

func observe(c *states.Context, name, signature string, noBlock bool) (*subject, error) {
	s, err := service.Named(c.Host, name)
	if err != nil {
		return nil, err
	}
	s.Signature, s.NoBlock = signature, noBlock
	if effect, pending := c.Forecast.Lookup(states.Service, name); pending {
		if status, known := effect.Detail.(service.Status); known {
			return &subject{s, status, c}, nil
		}
	}
	status, err := s.Status()
	if slices.ContainsFunc(s.Files(), func(path string) bool { return c.Forecast.Exists(states.Path, path, false) }) {
		// A command that is pending may be the one that reloads systemd.
		status.Available, status.Stale = true, s.UnderSystemd() && !c.Forecast.Opaque()
	}
	return &subject{s, status, c}, err
}

// missing is the error of a state that needs the service.
func (s *subject) missing() error {
	if s.HasIdleUnit() {
		return states.Missing("The named service %s is not available: it has a unit file, but systemd is not running", s.Name)
	}
	return states.Missing("The named service %s is not available", s.Name)
}

// absent is the verdict of a state that holds without the service, unless a pending step brings it.
func (s *subject) absent() (*states.Change, error) {
	if s.c.Forecast.Opaque() {
		return nil, s.missing()
	}
	return states.Unchanged("%s", s.missing()), nil
}

// leaving returns the effects of a step that leaves the service running or not, and enabled as asked.
func (s *subject) leaving(running bool, enable *bool) []states.Effect {
	after := service.Status{Available: true, Running: running, Enabled: s.Enabled, Static: s.Static}
	if s.bootDiffers(enable) {
		after.Enabled = *enable
	}
	return []states.Effect{{Action: states.Update, Kind: states.Service, Name: s.Name, Detail: after}}
}

// changed is the changes of a step that did something to the service.
func (s *subject) changed(to bool) *value.Map { return value.MapOf(s.Name, to) }
