package file

import (
	"fmt"

	"brine/internal/function"
	"brine/states"
	"brine/states/fileplan"
)

func exists() *states.Func {
	return states.Declare(function.Info{
		Name: "file.exists", Doc: "Fail unless something is at a path.", Example: "/srv/data:\n  file.exists",
	}, func(c *states.Context, a nameArgs) (*states.Change, error) {
		entry, err := fileplan.New(c).Stat(a.name())
		if err == nil && !entry.Exists {
			err = states.Missing("Specified path %s does not exist", a.Name)
		}
		return states.Unchanged("Path %s exists", a.Name), err
	})
}

func missing() *states.Func {
	return states.Declare(function.Info{
		Name: "file.missing", Doc: "Fail if something is at a path.", Example: "/etc/nologin:\n  file.missing",
	}, func(c *states.Context, a nameArgs) (*states.Change, error) {
		entry, err := fileplan.New(c).Stat(a.name())
		if entry.Exists {
			err = fmt.Errorf("Specified path %s exists", a.Name)
		}
		return states.Unchanged("Path %s is missing", a.Name), err
	})
}
