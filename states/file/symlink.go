package file

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type symlinkArgs struct {
	nameArgs
	Target     string `arg:"target,required" doc:"What the link leads to. It need not exist."`
	Force      bool   `arg:"force" doc:"Remove a file or folder that is in the way, or an older backupname."`
	BackupName string `arg:"backupname" doc:"Move a file or folder that is in the way to this path, or to this name in the same folder."`
	MakeDirs   bool   `arg:"makedirs" doc:"Make missing parent folders."`
	fileplan.Owner
	Mode       file.Mode `arg:"mode" doc:"The mode of those folders. A link has none."`
	Atomic     bool      `arg:"atomic" doc:"Replace a file that is in the way. Every replacement happens at one stroke."`
	RenameOnly bool      `arg:"disallow_copy_and_unlink" doc:"Fail rather than copy to a backupname on another file system."`
	Inherit    bool      `arg:"inherit_user_and_group" doc:"A link that exists keeps the user and group that are not given. Else they are Brine's own."`
}

func symlink() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.symlink",
		Doc:     "Keep a symbolic link. One that leads elsewhere is repointed.",
		Example: "/srv/current:\n  file.symlink:\n    - target: /srv/releases/2",
	}, func(c *states.Context, a symlinkArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		result, err := a.plan(c, plan)
		if err != nil {
			return nil, err
		}
		if plan.Empty() {
			return states.Unchanged("%s", result.did), nil
		}
		plan.ReportAll(result.changes)
		change := plan.Change(result.would, result.did)
		change.Predicted = result.predicted
		return change, nil
	})
}

// A report is what a state says about one path, before and after its step.
type report struct {
	would, did         string
	predicted, changes *value.Map
}

// withDefaults fills in Brine's own user, and the user's primary group.
func withDefaults(owner fileplan.Owner) fileplan.Owner {
	owner.User = cmp.Or(owner.User, account.UserName(os.Geteuid()))
	if user, err := account.FindUser(owner.User); err == nil && owner.Group == "" {
		owner.Group = account.GroupName(user.GID)
	}
	return owner
}

func (a symlinkArgs) plan(c *states.Context, plan *fileplan.Plan) (report, error) {
	name := a.name()
	old, err := plan.Lstat(name)
	if err != nil {
		return report{}, err
	}
	if a.Target == "" {
		return report{}, fmt.Errorf("The symlink %s needs a target", name)
	}
	if a.Inherit && old.IsLink() {
		a.User, a.Group = cmp.Or(a.User, old.Owner().User), cmp.Or(a.Group, old.Owner().Group)
	}
	a.Owner = withDefaults(a.Owner)
	perms, err := a.Perms(c, a.Mode)
	if err != nil {
		return report{}, err
	}
	if old.IsLink() && filepath.Clean(old.Target) == filepath.Clean(a.Target) {
		return a.planOwner(plan, old, perms), nil
	}
	result := report{did: fmt.Sprintf("Created new symlink %s -> %s", name, a.Target), changes: value.MapOf("new", name)}
	result.predicted = result.changes.Clone()
	switch {
	case old.IsLink():
		result.would, result.predicted = fmt.Sprintf("Link %s target is set to be changed to %s", name, a.Target), value.MapOf("change", name)
	case old.Exists:
		result.would = fmt.Sprintf("The file or directory %s is set for removal to make way for a new symlink targeting %s", name, a.Target)
		err = a.makeWay(c, plan, old)
	default:
		result.would = fmt.Sprintf("Symlink %s to %s is set for creation", name, a.Target)
		err = planParents(plan, old.Path, a.MakeDirs, perms, states.Missing("Directory %s for symlink is not present", filepath.Dir(old.Path)))
	}
	plan.Symlink(old, a.Target, perms)
	return result, err
}

func (a symlinkArgs) planOwner(plan *fileplan.Plan, old fileplan.Entry, perms fileplan.Perms) report {
	wanted := a.User + ":" + a.Group
	if plan.SetPerms(old, perms) == nil {
		return report{did: fmt.Sprintf("Symlink %s is present and owned by %s", a.Name, wanted)}
	}
	actual := old.Owner().User + ":" + old.Owner().Group
	return report{
		would:     fmt.Sprintf("The symlink %s is present, but the ownership of the symlink would be changed from %s to %s", a.Name, actual, wanted),
		did:       fmt.Sprintf("Set ownership of symlink %s to %s", a.Name, wanted),
		predicted: value.MapOf("ownership", actual), changes: value.MapOf("ownership", wanted),
	}
}

func (a symlinkArgs) makeWay(c *states.Context, plan *fileplan.Plan, old fileplan.Entry) error {
	switch {
	case a.BackupName != "":
		return planAside(c, plan, old, a.BackupName, a.Force, a.RenameOnly)
	case old.IsFolder() && a.Force:
		plan.Remove(old)
	case old.IsFolder():
		return fmt.Errorf("Directory exists where the symlink %s should be; set force or backupname", a.Name)
	case !a.Force && !a.Atomic:
		return fmt.Errorf("File exists where the symlink %s should be; set force or backupname", a.Name)
	}
	return nil
}
