package mount

import (
	"fmt"
	"strings"

	"brine/internal/value"
	"brine/modules/mount"
	"brine/states"
)

type swapArgs struct {
	mount.Swap
	Persist bool `arg:"persist" default:"True" doc:"Keep an entry in fstab. One that is there keeps its options."`
	mount.Table
}

func swap(c *states.Context, a swapArgs) (*states.Change, error) {
	use, err := a.Use(c.Host)
	if err != nil {
		return nil, orMissing(err)
	}
	j := newJob(c)
	j.would, j.did = fmt.Sprintf("Swap %s is set to be added to the fstab and to be activated", a.Name), fmt.Sprintf("Swap %s already active", a.Name)
	if !c.Forecast.Exists(swapSpace, a.Name, use != nil) {
		if err := j.activate(a.Swap); err != nil {
			return nil, err
		}
	}
	if a.Persist {
		status, err := j.insert(a.Table, mount.Insertion{Entry: mount.Entry{Device: a.Name, Name: "none", Type: "swap"}, Keep: true})
		if err != nil {
			return nil, err
		}
		j.reportEntry(status)
	}
	return j.change(), nil
}

func (j *job) activate(s mount.Swap) error {
	if strings.HasPrefix(s.Name, "/") {
		if space, err := j.Stat(s.Name); err != nil {
			return err
		} else if !space.Exists {
			return states.Missing("Swap %s failed to activate: it does not exist", s.Name)
		}
	}
	j.would, j.did = fmt.Sprintf("Swap %s is set to be activated", s.Name), fmt.Sprintf("Swap %s activated", s.Name)
	described := value.NewMap(0)
	j.Do(func() error {
		use, err := s.On(j.c.Host)
		if described.Update(use); err != nil {
			return fmt.Errorf("Swap %s failed to activate: %w", s.Name, err)
		}
		return nil
	}, states.Effect{Action: states.Create, Kind: swapSpace, Name: s.Name})
	j.ReportAll(described)
	return nil
}
