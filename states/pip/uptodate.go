package pip

import (
	"brine/internal/function"
	"brine/modules/pip"
	"brine/states"
	"brine/states/toolplan"
)

type uptodateArgs struct {
	Name string `arg:"name" doc:"Only a label."`
	pip.Env
}

func uptodateState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "pip.uptodate", Doc: "Ensures that every Python package has its newest version.", Example: "- bin_env: /srv/venv", Lacks: []string{"use_vt"},
	}, func(c *states.Context, a uptodateArgs) (*states.Change, error) {
		upgrades, err := a.Upgrades(c.Host)
		if err != nil {
			return nil, err
		}
		if len(upgrades) == 0 {
			return states.Unchanged("System is already up-to-date."), nil
		}
		return &states.Change{Comment: "System update will be performed", Opaque: true, Apply: func() (states.Outcome, error) {
			changes, err := a.Upgrade(c.Host, upgrades)
			return states.Outcome{Comment: "Upgrade successful.", Changes: changes}, err
		}}, nil
	})
}
