package file

import (
	"fmt"
	"syscall"

	"brine/internal/function"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type touchArgs struct {
	nameArgs
	file.Times
	MakeDirs bool `arg:"makedirs" doc:"Make missing parent folders."`
}

func touch() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.touch",
		Doc:     "Make an empty file, or set the times of what is there.\n\nWithout atime or mtime, it sets both to the present on every run.",
		Example: "/var/lib/app/ready:\n  file.touch",
	}, func(c *states.Context, a touchArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		entry, err := plan.Stat(a.name())
		if err != nil {
			return nil, err
		}
		if a.holdFor(entry) {
			return states.Unchanged("File %s exists and has the correct times", a.Name), nil
		}
		setTimes := func() error { return a.Set(entry.Path) }
		if entry.Exists {
			plan.Resolve(entry.Path)
			plan.Do(setTimes, entry.Effect(states.Update))
			plan.Report("touched", a.name())
			kind := "file"
			if entry.IsFolder() {
				kind = "directory"
			}
			return plan.Change("Times set to be updated on file "+a.name(), fmt.Sprintf("Updated times on %s %s", kind, a.Name)), nil
		}
		if !a.MakeDirs && !plan.HasParent(entry.Path) {
			return nil, states.Missing("Directory not present to touch file %s", a.Name)
		}
		_, err = plan.File(fileplan.File{Path: entry.Path, MakeDirs: true})
		plan.Report("new", a.name())
		plan.Do(setTimes)
		return plan.Change(fmt.Sprintf("File %s is set to be created", a.Name), "Created empty file "+a.name()), err
	})
}

// holdFor says whether times were given, and entry has them.
func (a touchArgs) holdFor(entry fileplan.Entry) bool {
	if entry.Info == nil || a.Times == (file.Times{}) {
		return false
	}
	stat := entry.Info.Sys().(*syscall.Stat_t)
	has := func(wanted *float64, actual syscall.Timespec) bool {
		seconds, _ := actual.Unix()
		return wanted == nil || int64(*wanted) == seconds
	}
	return has(a.Accessed, stat.Atim) && has(a.Modified, stat.Mtim)
}
