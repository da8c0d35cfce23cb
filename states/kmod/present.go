package kmod

import (
	"errors"
	"slices"

	"brine/modules/kmod"
	"brine/states"
)

func present(c *states.Context, a args) (*states.Change, error) {
	j, err := newJob(c, "loaded")
	if err != nil {
		return nil, err
	}
	var settled, unavailable []string
	for _, name := range a.names() {
		if available, err := j.load(name, a.Persist); err != nil {
			return nil, err
		} else if !available {
			unavailable = append(unavailable, name)
		} else if !slices.Contains(j.pending, name) {
			settled = append(settled, name)
		}
	}
	var missing error
	if unavailable != nil {
		missing = states.Missing("%s", sentence(unavailable, "unavailable"))
	}
	already := sentence(settled, "already present")
	if j.Empty() {
		return states.Unchanged("%s", already), missing
	}
	if already += "\n"; settled == nil {
		already = ""
	}
	change := j.change(already+sentence(j.pending, "set to be loaded"), already+"Loaded kernel "+list(j.pending))
	if apply := change.Apply; missing != nil {
		// The others are loaded all the same.
		change.Foresee = func() (*states.Change, error) { return nil, missing }
		change.Apply = func() (states.Outcome, error) {
			outcome, err := apply()
			return outcome, errors.Join(missing, err)
		}
	}
	return change, nil
}

// load plans the steps for one module, unless it is not available.
func (j *job) load(name string, persist bool) (available bool, err error) {
	if !j.isLoaded(name) {
		all, err := kmod.Available()
		if !slices.Contains(all, kmod.Canonical(name)) || err != nil {
			return false, err
		}
		if builtIn, err := kmod.BuiltIn(); err != nil {
			return false, err
		} else if !slices.Contains(builtIn, kmod.Canonical(name)) {
			j.inKernel(name, states.Create, "load", func() ([]string, error) { return kmod.Load(j.c.Host, name) })
		}
	}
	if persist {
		err = j.atBoot(name, kmod.List(name))
	}
	return true, err
}
