package pip

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/cmd"
	"brine/modules/pip"
	"brine/states"
	"brine/states/toolplan"
)

type removedArgs struct {
	Name         string    `arg:"name,required" doc:"The package."`
	Requirements cmd.Items `arg:"requirements" doc:"Files that list packages to remove along with it."`
	pip.Env
	pip.Network
}

func removedState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "pip.removed", Doc: "Ensures that a Python package is not installed.", Example: "- name: django\n- bin_env: /srv/venv", Lacks: []string{"use_vt"},
	}, func(c *states.Context, a removedArgs) (*states.Change, error) {
		site, err := a.Site(c.Host, "")
		if err != nil {
			return nil, err
		}
		old, found := site.Find(a.Name)
		if !found {
			return states.Unchanged("Package is not installed."), nil
		}
		return toolplan.Step{
			Would: fmt.Sprintf("Package %s is set to be removed", a.Name), Did: "Package was successfully removed.", Changes: value.MapOf(a.Name, "Removed"),
		}.By(func() error {
			result, err := pip.Uninstall(c.Host, []string{a.Name}, pip.Options{Requirements: a.Requirements, Env: a.Env, Network: a.Network})
			if err == nil {
				site, err = a.Site(c.Host, "")
			}
			if err != nil {
				return err
			}
			// pip succeeds without removing a package that lies outside its environment.
			if left, found := site.Find(a.Name); found && left.Same(old) {
				return fmt.Errorf("Could not remove package: %s", result.Stdout)
			}
			return nil
		}), nil
	})
}
