package file

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type keyvalueArgs struct {
	nameArgs
	textedit.KeyValues
	file.ShowArgs
	IgnoreIfMissing bool `arg:"ignore_if_missing" doc:"Succeed if the file is missing."`
}

func keyvalue() *states.Func {
	return states.Declare(function.Info{
		Name: "file.keyvalue", Lacks: []string{"search_only"},
		Doc:     "Keep the values of keys in a file that has a key and a value on each line.",
		Example: "/etc/ssh/sshd_config:\n  file.keyvalue:\n    - key: UseDNS\n    - value: 'no'\n    - separator: ' '\n    - uncomment: '# '",
	}, func(c *states.Context, a keyvalueArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		if isMissing(c, plan, a.name()) {
			if a.IgnoreIfMissing {
				return states.Unchanged("unable to open %s", a.Name), nil
			}
			return nil, states.Missing("unable to open %s", a.Name)
		}
		var report textedit.Report
		_, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: a.name()}, Apply: func(content string) (edited string, err error) {
			edited, report, err = a.Apply(content)
			return edited, err
		}})
		if err != nil || plan.Empty() {
			return states.Unchanged(""), err
		}
		would := fmt.Sprintf("File %s is set to be changed (%d lines)", a.Name, report.Lines)
		plan.Report("diff", a.Result(strings.Join(report.Diff, "\n")+"\n"))
		return plan.Change(would, fmt.Sprintf("Changed %d lines", report.Lines)), nil
	})
}
