// Package sysctl holds the state that sets a kernel parameter. It may import states, fileplan and modules.
package sysctl

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/modules/sysctl"
	"brine/states"
	"brine/states/fileplan"
)

// parameter is a kernel parameter. The Detail of an effect is its value.
const parameter states.Kind = "sysctl"

// States returns the sysctl states.
func States() []*states.Func {
	return []*states.Func{states.Declare(function.Info{
		Name: "sysctl.present", Doc: "Make sure that a kernel parameter has a value, now and after the next boot.",
		Example: "vm.swappiness:\n  sysctl.present:\n    - value: 20",
	}, present)}
}

// present sets before it records, so that a value that the kernel refuses does not spoil the next boot.
func present(c *states.Context, a sysctl.Persistent) (*states.Change, error) {
	live, err := liveValue(c, a.Named)
	if err != nil {
		return nil, failure(a, err)
	}
	plan, given := fileplan.New(c), c.Args.At("value")
	if !a.Is(live) {
		plan.Do(func() error { return failure(a, a.Assign()) }, states.Effect{Action: states.Update, Kind: parameter, Name: a.Name, Detail: a.Value})
		plan.Report(a.Name, given)
	}
	var listed bool
	_, err = plan.Edit(fileplan.Edit{File: fileplan.File{Path: a.File(c.Host), MakeDirs: true}, Create: true, Apply: func(content string) (string, error) {
		listed = sysctl.Recorded(content).Has(a.Name)
		return a.Record(content)
	}})
	if err != nil {
		return nil, failure(a, err)
	}
	if plan.Empty() {
		return states.Unchanged("Sysctl value %s = %s is already set", a.Name, a.Value), nil
	}
	plan.Report(a.Name, given)
	would := "Sysctl option %s set to be changed to %s"
	if listed {
		would = "Sysctl option %s would be changed to %s"
	} else if a.Is(live) {
		would = "Sysctl value is currently set on the running system but not in a config file. " + would + " in config file."
	}
	return plan.Announce(fmt.Sprintf(would, a.Name, a.Value), fmt.Sprintf("Updated sysctl value %s = %s", a.Name, a.Value)), nil
}

func liveValue(c *states.Context, n sysctl.Named) (string, error) {
	if effect, pending := c.Forecast.Lookup(parameter, n.Name); pending {
		return effect.Detail.(string), nil
	}
	live, err := n.Live()
	if _, unknown := errors.AsType[*sysctl.UnknownError](err); unknown {
		err = &states.MissingError{Err: err} // a kernel module may bring it
	}
	return live, err
}

func failure(a sysctl.Persistent, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Failed to set %s to %s: %w", a.Name, a.Value, err)
}
