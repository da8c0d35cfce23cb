package file

import (
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// transferArgs are what file.rename and file.copy have in common.
type transferArgs struct {
	nameArgs
	Source   file.Path `arg:"source,required" doc:"The absolute path of a file or folder on this host."`
	Force    bool      `arg:"force" doc:"Replace what is at name."`
	MakeDirs bool      `arg:"makedirs" doc:"Make missing parent folders."`
}

func notOverwritten(name string) *states.Change {
	return states.Unchanged(`The target file "%s" exists and will not be overwritten`, name)
}

func noTargetFolder(path string) error {
	return states.Missing("The target directory %s is not present", filepath.Dir(path))
}

func rename() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.rename",
		Doc:     "Move a file, link or folder to name, if it is still at source.",
		Example: "/etc/app.conf.disabled:\n  file.rename:\n    - source: /etc/app.conf",
	}, func(c *states.Context, a transferArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		old, err := plan.Lstat(a.name())
		if err != nil {
			return nil, err
		}
		source, err := plan.Lstat(string(a.Source))
		switch {
		case err != nil:
			return nil, err
		case !source.Exists:
			return states.Unchanged(`Source file "%s" has already been moved out of place`, a.Source), nil
		case old.Exists && !a.Force:
			return notOverwritten(a.name()), nil
		}
		if err = planParents(plan, old.Path, a.MakeDirs, fileplan.Perms{}, noTargetFolder(old.Path)); err == nil {
			err = planMove(c, plan, source, old, false)
		}
		plan.Report(a.name(), string(a.Source))
		change := plan.Change(fmt.Sprintf(`File "%s" is set to be moved to "%s"`, a.Source, a.Name), fmt.Sprintf(`Moved "%s" to "%s"`, a.Source, a.Name))
		change.Opaque = source.IsFolder() // its entries are not among the effects
		return change, err
	})
}

// planMove plans to give source the place of old.
func planMove(c *states.Context, plan *fileplan.Plan, source, old fileplan.Entry, renameOnly bool) error {
	if err := checkApart(source, old); err != nil {
		return err
	}
	if old.Exists && (old.IsFolder() || source.IsFolder()) {
		plan.Remove(old)
	}
	move := func(from, to string) error { return file.Move(c.Host, from, to) }
	if renameOnly {
		move = file.Rename
	}
	plan.Move(source, old, move)
	return nil
}

// checkApart refuses a target whose replacement would take the source with it.
func checkApart(source, target fileplan.Entry) error {
	place := func(e fileplan.Entry) string {
		return filepath.Join(file.RealPath(filepath.Dir(e.Path)), filepath.Base(e.Path))
	}
	if file.Overlap(place(source), place(target)) {
		return fmt.Errorf("%s and %s are the same, or one holds the other", source.Path, target.Path)
	}
	return nil
}

// planAside plans to move an entry that is in the way to its backupname.
func planAside(c *states.Context, plan *fileplan.Plan, obstacle fileplan.Entry, backupName string, force, renameOnly bool) error {
	if !strings.Contains(backupName, "/") {
		backupName = filepath.Join(filepath.Dir(obstacle.Path), backupName)
	}
	if !filepath.IsAbs(backupName) {
		return fmt.Errorf("Backupname must be an absolute path or a file name: %s", backupName)
	}
	backup, err := plan.Lstat(backupName)
	switch {
	case err != nil:
		return err
	case backup.Exists && !force:
		return fmt.Errorf("File exists where the backup target %s should go; set force to replace it", backupName)
	case !plan.HasParent(backup.Path):
		return noTargetFolder(backup.Path)
	}
	return planMove(c, plan, obstacle, backup, renameOnly)
}
