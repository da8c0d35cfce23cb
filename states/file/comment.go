package file

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// togglingArgs are the parameters that file.comment and file.uncomment share.
type togglingArgs struct {
	nameArgs
	textedit.Comments
	file.BackupArgs
}

type commentArgs struct {
	togglingArgs
	IgnoreMissing bool `arg:"ignore_missing" doc:"Succeed if no line matches."`
}

func comment() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.comment",
		Doc:     "Turn the lines that match into comments.",
		Example: "/etc/fstab:\n  file.comment:\n    - regex: '.* swap '",
	}, func(c *states.Context, a commentArgs) (*states.Change, error) {
		return a.toggle(c, a.Comment, "Commented lines successfully", func(content string) (*states.Change, error) {
			switch found, err := a.HasCommented(content); {
			case found || err != nil:
				return states.Unchanged("Pattern already commented"), err
			case a.IgnoreMissing:
				return states.Unchanged("Pattern not found and ignore_missing set to True"), nil
			}
			return nil, states.Missing("%s: Pattern not found", a.Unanchored())
		})
	})
}

// toggle plans an edit. If that changes nothing, judge says whether all is well.
func (a togglingArgs) toggle(c *states.Context, edit textedit.Edit, did string, judge func(content string) (*states.Change, error)) (*states.Change, error) {
	plan := fileplan.New(c)
	var before string
	found, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: a.name(), BackupSuffix: string(a.Backup)}, Apply: func(content string) (string, error) {
		before = content
		return edit(content)
	}})
	if err != nil {
		return nil, err
	}
	if plan.Empty() {
		return judge(before)
	}
	plan.Report("diff", found.Diff)
	change := plan.Change(fmt.Sprintf("File %s is set to be updated", a.Name), did)
	change.Predicted = value.MapOf(a.name(), "updated")
	return change, nil
}
