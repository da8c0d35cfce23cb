package cron

import (
	"brine/internal/function"
	"brine/modules/cron"
	"brine/states"
)

type envArgs struct {
	Name string `arg:"name,required" doc:"The variable."`
	owner
}

type envPresentArgs struct {
	envArgs
	Value string `arg:"value" doc:"Its value."`
}

func envStates() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "cron.env_present", Doc: "Make sure that a crontab sets a variable.",
			Example: "MAILTO:\n  cron.env_present:\n    - value: ops@example.com",
		}, func(c *states.Context, a envPresentArgs) (*states.Change, error) {
			return a.plan(c, "Cron env", a.Name, cron.SetVariable(a.Name, a.Value))
		}),
		states.Declare(function.Info{
			Name: "cron.env_absent", Doc: "Make sure that a crontab does not set a variable.",
			Example: "MAILTO:\n  cron.env_absent",
		}, func(c *states.Context, a envArgs) (*states.Change, error) {
			return a.plan(c, "Cron env", a.Name, cron.RemoveVariable(a.Name))
		}),
	}
}
