package file

import (
	"brine/internal/function"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type lineArgs struct {
	nameArgs
	file.LineArgs
	Create bool `arg:"create" doc:"Make the file if it is missing."`
	fileplan.Owner
	FileMode file.Mode `arg:"file_mode" doc:"The file's mode."`
}

func line() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.line",
		Doc:     "Insert, replace or delete a line of a file.\n\nA line that stands in its place already is not inserted again.",
		Example: "/etc/nsswitch.conf:\n  file.line:\n    - mode: ensure\n    - after: '^hosts:'\n    - content: 'networks: files dns'",
	}, func(c *states.Context, a lineArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		if a.Quiet && !a.Create && isMissing(c, plan, a.name()) {
			return states.Unchanged(noChanges), nil
		}
		perms, err := a.Perms(c, a.FileMode)
		if err != nil {
			return nil, err
		}
		want := fileplan.File{Path: a.name(), Perms: perms, BackupSuffix: string(a.Suffix())}
		found, err := plan.Edit(fileplan.Edit{File: want, Create: a.Create, Apply: a.Apply})
		if err == nil && !found.Old.Exists && plan.Empty() {
			found, err = plan.File(want)
		}
		return edited(plan, found, a.ShowArgs, "Changes would be made"), err
	})
}
