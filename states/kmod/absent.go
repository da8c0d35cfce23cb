package kmod

import (
	"brine/modules/kmod"
	"brine/states"
)

type absentArgs struct {
	args
	Comment bool `arg:"comment" default:"True" doc:"With persist, make a module's line a comment instead of deleting it."`
}

func absent(c *states.Context, a absentArgs) (*states.Change, error) {
	j, err := newJob(c, "removed")
	if err != nil {
		return nil, err
	}
	for _, name := range a.names() {
		if j.isLoaded(name) {
			j.inKernel(name, states.Remove, "remove", func() ([]string, error) { return kmod.Unload(c.Host, name) })
		}
		if a.Persist {
			if err := j.atBoot(name, kmod.Unlist(name, a.Comment)); err != nil {
				return nil, err
			}
		}
	}
	if j.Empty() {
		return states.Unchanged("%s", sentence(a.names(), "already removed")), nil
	}
	return j.change(sentence(j.pending, "set to be removed"), "Removed kernel "+list(j.pending)), nil
}
