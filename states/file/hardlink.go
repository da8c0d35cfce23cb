package file

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type hardlinkArgs struct {
	nameArgs
	Target   file.Path `arg:"target,required" doc:"The absolute path of the file that gets another name."`
	Force    bool      `arg:"force" doc:"Replace a file that has no other name."`
	MakeDirs bool      `arg:"makedirs" doc:"Make missing parent folders, with user, group and dir_mode."`
	fileplan.Owner
	DirMode file.Mode `arg:"dir_mode" doc:"The mode of those folders."`
}

func hardlink() *states.Func {
	return states.Declare(function.Info{
		Name: "file.hardlink", Doc: "Keep a hard link to a file.", Example: "/usr/local/bin/vi:\n  file.hardlink:\n    - target: /usr/local/bin/vim",
	}, func(c *states.Context, a hardlinkArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		old, err := plan.Lstat(a.name())
		if err != nil {
			return nil, err
		}
		target, err := plan.Stat(string(a.Target))
		switch {
		case err != nil:
			return nil, err
		case !target.Exists:
			return nil, states.Missing("Target %s for hard link does not exist", a.Target)
		case target.IsFolder():
			return nil, fmt.Errorf("Unable to hard link from directory %s", a.Target)
		case old.IsFolder():
			return nil, fmt.Errorf("Unable to hard link to directory %s", a.Name)
		case old.Info != nil && target.Info != nil && os.SameFile(old.Info, target.Info):
			return states.Unchanged("Target of hard link %s is already pointing to %s", a.Name, a.Target), nil
		}
		return a.change(c, plan, old, target)
	})
}

func (a hardlinkArgs) change(c *states.Context, plan *fileplan.Plan, old, target fileplan.Entry) (*states.Change, error) {
	relinks := old.Info != nil && old.Info.Sys().(*syscall.Stat_t).Nlink > 1
	if old.Exists && !relinks && !a.Force {
		return nil, fmt.Errorf("File exists where the hard link %s should be; set force", a.Name)
	}
	perms, err := withDefaults(a.Owner).Perms(c, a.DirMode)
	if err == nil {
		err = planParents(plan, old.Path, a.MakeDirs, perms, states.Missing("Directory %s for hard link is not present", filepath.Dir(old.Path)))
	}
	plan.Hardlink(old, target)
	if old.Exists && !relinks {
		plan.Report("forced", "File for hard link was forcibly replaced")
	}
	plan.Report("new", a.name())
	if !relinks {
		return plan.Change(fmt.Sprintf("Hard link %s to %s is set for creation", a.Name, a.Target), fmt.Sprintf("Created new hard link %s -> %s", a.Name, a.Target)), err
	}
	change := plan.Change(fmt.Sprintf("Link %s target is set to be changed to %s", a.Name, a.Target), fmt.Sprintf("Set target of hard link %s -> %s", a.Name, a.Target))
	change.Predicted = value.MapOf("change", a.name())
	return change, err
}
