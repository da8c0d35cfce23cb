// Package alias has the states for mail aliases. It may import states,
// fileplan, modules and the packages below them.
package alias

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules/aliases"
	"brine/states"
	"brine/states/fileplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{present(), absent()}
}

type nameArgs struct {
	Name string `arg:"name,required" doc:"The local name."`
}

type presentArgs struct {
	nameArgs
	Target aliases.Target `arg:"target,required" doc:"Where its mail goes, or a list."`
}

func present() *states.Func {
	return states.Declare(function.Info{
		Name:    "alias.present",
		Doc:     "Keep the target of a mail alias. After a change, newaliases is run.",
		Example: "root:\n  alias.present:\n    - target: ops@example.com",
	}, func(c *states.Context, a presentArgs) (*states.Change, error) {
		mapping := fmt.Sprintf("%s -> %s", a.Name, a.Target)
		return a.observe(c, aliases.Setting(a.Name, a.Target), "present", "Alias "+mapping+" is set to be added", "Set email alias "+mapping)
	})
}

func absent() *states.Func {
	return states.Declare(function.Info{
		Name:    "alias.absent",
		Doc:     "Remove a mail alias. After a change, newaliases is run.",
		Example: "sales:\n  alias.absent",
	}, func(c *states.Context, a nameArgs) (*states.Change, error) {
		return a.observe(c, aliases.Removing(a.Name), "absent", "Alias "+a.Name+" is set to be removed", "Removed alias "+a.Name)
	})
}

func (a nameArgs) observe(c *states.Context, edit textedit.Edit, already, would, did string) (*states.Change, error) {
	path, err := aliases.Path(c.Host)
	if err != nil {
		return nil, err
	}
	plan := fileplan.New(c)
	if _, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: path}, Create: true, Apply: edit}); err != nil || plan.Empty() {
		return states.Unchanged("Alias %s already %s", a.Name, already), err
	}
	plan.Report("alias", a.Name)
	plan.Do(func() error {
		aliases.Rebuild(c.Host, c.Warn)
		return nil
	})
	return plan.Change(would, did), nil
}
