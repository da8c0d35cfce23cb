package file

import (
	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type replaceArgs struct {
	nameArgs
	textedit.Replacement
	file.BackupArgs
	file.ShowArgs
	IgnoreIfMissing bool `arg:"ignore_if_missing" doc:"Succeed if the file is missing."`
}

func replace() *states.Func {
	return states.Declare(function.Info{
		Name: "file.replace",
		Doc: "Replace what a regular expression matches in a file.\n\n" +
			`The expression sees CRLF as a line feed, and such lines keep their ends, unless it spells \r itself.`,
		Example: "/etc/ssh/sshd_config:\n  file.replace:\n    - pattern: '^#?Port .*'\n    - repl: Port 2222\n    - append_if_not_found: True",
	}, func(c *states.Context, a replaceArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		if a.IgnoreIfMissing && isMissing(c, plan, a.name()) {
			return states.Unchanged(noChanges), nil
		}
		found, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: a.name(), BackupSuffix: string(a.Backup)}, Apply: a.Apply})
		return edited(plan, found, a.ShowArgs, "Changes would have been made"), err
	})
}
