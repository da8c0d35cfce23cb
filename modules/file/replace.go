package file

import (
	"errors"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
)

type replaceArgs struct {
	pathArgs
	textedit.Replacement
	BackupArgs
	DryRun     bool `arg:"dry_run" doc:"Only return the diff."`
	SearchOnly bool `arg:"search_only" doc:"Only say whether the pattern is found."`
	ShowArgs
	IgnoreIfMissing bool `arg:"ignore_if_missing" doc:"Return False for a missing file, instead of failing."`
}

func replace() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.replace", Lacks: []string{"preserve_inode"},
		Doc: "Replace what a regular expression matches in a file, and return the diff.", Example: "/etc/ssh/sshd_config '^#?Port .*' 'Port 2222'",
	}, func(h *modules.Host, a replaceArgs) (value.Value, error) {
		switch {
		case a.SearchOnly && (a.Append || a.Prepend):
			return nil, errors.New("search_only cannot be used with append/prepend_if_not_found")
		case a.SearchOnly:
			found, err := searchFile(h, searchArgs{pathArgs: a.pathArgs, Pattern: a.Pattern, Flags: a.Flags, IgnoreIfMissing: a.IgnoreIfMissing})
			return value.Bool(found), err
		case a.IgnoreIfMissing && !exists(string(a.Path)):
			return value.Bool(false), nil
		}
		diff, err := Editor{Path: string(a.Path), Backup: a.Backup, DryRun: a.DryRun}.Run(h, a.Apply)
		return a.Result(diff), err
	})
}

type blockreplaceArgs struct {
	pathArgs
	textedit.Block
	BackupArgs
	DryRun bool `arg:"dry_run" doc:"Only return the diff."`
	ShowArgs
	Newline *bool `arg:"append_newline" default:"False" doc:"Put a line end between the content and marker_end. None does so unless the content has one."`
}

func blockreplace() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.blockreplace", Doc: "Replace the text between two markers, and return the diff.",
		Example: "/etc/hosts '# BEGIN app' '# END app' '192.0.2.5 app' append_if_not_found=True append_newline=True",
	}, func(h *modules.Host, a blockreplaceArgs) (value.Value, error) {
		a.AppendNewline = a.Newline
		diff, err := Editor{Path: string(a.Path), Backup: a.Backup, DryRun: a.DryRun}.Run(h, a.Apply)
		return a.Result(diff), err
	})
}
