package file

import (
	"fmt"
	"time"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
)

// LineArgs are the parameters that the function and the state file.line share.
type LineArgs struct {
	textedit.LineEdit
	ShowArgs
	Backup bool `arg:"backup" doc:"Keep the old content beside the file, under its name and the time."`
	Quiet  bool `arg:"quiet" doc:"Do not fail if the file is missing."`
}

// Suffix returns the ending of the backup's name.
func (a LineArgs) Suffix() Suffix {
	if !a.Backup {
		return ""
	}
	return Suffix("." + time.Now().Format("2006-01-02-15-04-05"))
}

type lineArgs struct {
	pathArgs
	LineArgs
}

func line() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.line", Doc: "Insert, replace or delete a line, and return the diff or False.",
		Example: "/etc/nsswitch.conf 'networks: files dns' after='^hosts:' mode=ensure",
	}, func(h *modules.Host, a lineArgs) (value.Value, error) {
		if !exists(string(a.Path)) {
			if a.Quiet {
				return value.Bool(false), nil
			}
			return nil, fmt.Errorf(`File "%s" does not exists or is not a file.`, a.Path)
		}
		diff, err := Editor{Path: string(a.Path), Backup: a.Suffix()}.Run(h, a.Apply)
		if diff == "" {
			return value.Bool(false), err
		}
		return a.Result(diff), err
	})
}
