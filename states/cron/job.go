package cron

import (
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/cron"
	"brine/states"
)

type jobArgs struct {
	Name string `arg:"name,required" doc:"The command."`
	owner
	Identifier value.Value `arg:"identifier" default:"False" doc:"What the job is known by, so that its command can change. The default is the command."`
	Special    string      `arg:"special" doc:"A schedule such as @reboot or @daily, in place of the five fields."`
	cron.TimeArgs
	cron.Notes
}

func jobStates() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "cron.present", Doc: "Make sure that a crontab has a job.",
			Example: "/usr/local/bin/backup:\n  cron.present:\n    - identifier: backup\n    - minute: random\n    - hour: 3",
		}, present),
		states.Declare(function.Info{
			Name:    "cron.absent",
			Doc:     "Make sure that a crontab lacks a job.\nIt takes the arguments of cron.present, and finds the job by identifier or name, and by special.",
			Example: "/usr/local/bin/backup:\n  cron.absent:\n    - identifier: backup",
		}, absent),
	}
}

func (a jobArgs) job() cron.Job {
	job := cron.Job{Command: strings.TrimSpace(a.Name), Special: a.Special}
	if a.Identifier == value.Bool(false) {
		job.Identifier = job.Command
	} else if a.Identifier != nil {
		job.Identifier = value.Str(a.Identifier)
	}
	return job
}

func present(c *states.Context, a jobArgs) (*states.Change, error) {
	return a.plan(c, "Cron", a.job().Command, a.edit())
}

func (a jobArgs) edit() cron.Edit {
	job := a.job()
	job.Times, job.Comment, job.Disabled = a.Times(), a.Comment, a.Disabled
	return cron.SetJob(job)
}

// Checks returns the part of cron.present that needs no host: it puts the job into an empty crontab.
func Checks() []*states.Func {
	return []*states.Func{states.Declare(function.Info{Name: "cron.present"}, func(_ *states.Context, a jobArgs) (*states.Change, error) {
		_, err := a.edit()(cron.Parse(""))
		return nil, err
	})}
}

func absent(c *states.Context, a jobArgs) (*states.Change, error) {
	job := a.job()
	return a.plan(c, "Cron", job.Command, cron.RemoveJob(job))
}
