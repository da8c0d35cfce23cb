package file

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/states"
	"brine/states/fileplan"
)

func absent() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.absent",
		Doc:     "Remove a file, a link or a whole folder. What a link leads to stays.",
		Example: "/etc/nginx/sites-enabled/default:\n  file.absent",
	}, func(c *states.Context, a nameArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		entry, err := plan.Lstat(a.name())
		switch {
		case err != nil:
			return nil, err
		case entry.Path == "/":
			return nil, errors.New(`Refusing to make "/" absent`)
		case !entry.Exists:
			return states.Unchanged("File %s is not present", a.Name), nil
		}
		plan.Remove(entry)
		plan.Report("removed", a.name())
		if entry.IsFolder() {
			return plan.Change(fmt.Sprintf("Directory %s is set for removal", a.Name), "Removed directory "+a.name()), nil
		}
		return plan.Change(fmt.Sprintf("File %s is set for removal", a.Name), "Removed file "+a.name()), nil
	})
}
