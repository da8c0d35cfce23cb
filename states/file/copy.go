package file

import (
	"cmp"
	"fmt"
	"path/filepath"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type copyArgs struct {
	transferArgs
	Preserve bool `arg:"preserve" doc:"Keep the owners and modes of the source, whatever user, group and mode say."`
	fileplan.Owner
	Mode    file.Mode `arg:"mode" doc:"The copy's mode, if not the source's."`
	DirMode file.Mode `arg:"dir_mode" doc:"The mode of parent folders that are made. By default it follows from mode."`
	Subdir  bool      `arg:"subdir" doc:"If name is a folder, put the copy into it."`
}

func copyState() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.copy",
		Doc:     "Copy a file or folder of this host to name, unless something is there.\n\nWith force, name is kept equal to the source.",
		Example: "/etc/app.conf:\n  file.copy:\n    - source: /usr/share/app/example.conf",
	}, func(c *states.Context, a copyArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		plan.Resolve(string(a.Source))
		source, err := plan.Stat(string(a.Source))
		if err != nil {
			return nil, err
		}
		if !source.Exists {
			return nil, states.Missing(`Source file "%s" is not present`, a.Source)
		}
		name := a.name()
		if a.Subdir {
			if folder, _ := plan.Stat(name); folder.IsFolder() { // Lstat reports a fault
				name = filepath.Join(name, filepath.Base(string(a.Source)))
			}
		}
		old, err := plan.Lstat(name)
		if err != nil || old.Exists && !a.Force {
			return notOverwritten(name), err
		}
		changedPerms, err := a.plan(c, plan, source, old)
		if err != nil || plan.Empty() {
			return states.Unchanged(`The target "%s" is the same as "%s"`, name, a.Source), err
		}
		plan.Report(name, string(a.Source))
		plan.ReportAll(changedPerms)
		return plan.Change(fmt.Sprintf(`File "%s" is set to be copied to "%s"`, a.Source, name), fmt.Sprintf(`Copied "%s" to "%s"`, a.Source, name)), nil
	})
}

// plan returns the user, group and mode in which the copy differs from its source.
func (a copyArgs) plan(c *states.Context, plan *fileplan.Plan, source, old fileplan.Entry) (*value.Map, error) {
	permsFor := fileplan.Entry.Perms
	if !a.Preserve {
		owner, err := withDefaults(a.Owner).Perms(c, "")
		if err != nil {
			return nil, err
		}
		permsFor = func(e fileplan.Entry) fileplan.Perms { return owner.WithMode(file.ModeOf(e.Mode)) }
	}
	perms := permsFor(source)
	if !a.Preserve {
		perms.Mode = cmp.Or(a.Mode, perms.Mode)
	}
	err := checkApart(source, old)
	if err == nil {
		err = planParents(plan, old.Path, a.MakeDirs, perms.WithMode(cmp.Or(a.DirMode, perms.Mode.ForFolder())), noTargetFolder(old.Path))
	}
	if err == nil {
		err = planCopy(plan, source, old.Path, perms)
	}
	if err == nil && source.IsFolder() {
		err = planCopyBelow(plan, source, old.Path, permsFor)
	}
	return perms.Differences(source), err
}

func planCopyBelow(plan *fileplan.Plan, source fileplan.Entry, top string, permsFor func(fileplan.Entry) fileplan.Perms) error {
	plan.Confine(top)
	copied := keepSet{}
	err := plan.Walk(source, func(entry fileplan.Entry, node file.Node) error {
		path := filepath.Join(top, node.Rel)
		copied.add(path)
		return planCopy(plan, entry, path, permsFor(entry))
	})
	if err != nil {
		return err
	}
	strays, err := copied.strays(plan, top, nil)
	for _, stray := range strays {
		plan.Remove(stray)
	}
	return err
}

// planCopy plans to make path like one entry, without what a folder holds.
func planCopy(plan *fileplan.Plan, source fileplan.Entry, path string, perms fileplan.Perms) error {
	old, err := plan.Lstat(path)
	if err != nil {
		return err
	}
	sameKind := old.Exists && old.Mode.Type() == source.Mode.Type()
	if old.Exists && !sameKind {
		plan.Remove(old)
	}
	switch {
	case source.IsFile():
		_, err = plan.File(fileplan.File{Path: path, Content: source, Perms: perms, HideDiff: true})
	case !source.IsFolder() && !source.IsLink():
		err = fmt.Errorf("%s is a special file, which cannot be copied", source.Path)
	case sameKind && old.Target == source.Target:
		plan.SetPerms(old, perms)
	case source.IsLink():
		plan.Symlink(old, source.Target, perms)
	default:
		_, err = plan.Folders(path, perms)
	}
	return err
}
