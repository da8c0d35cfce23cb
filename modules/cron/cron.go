// Package cron reads and edits users' crontabs in Salt's layout, through the
// host's crontab program. It may import modules and the packages below it.
package cron

import (
	"os"

	"brine/internal/function"
	"brine/modules"
)

type owner struct {
	User string `arg:"user,required" doc:"The user whose crontab it is."`
}

func (o owner) user() string { return o.User }

type command struct {
	Command string `arg:"cmd,required" doc:"The command."`
}

type identifier struct {
	Identifier string `arg:"identifier" doc:"What the job is known by. Without one, it is known by its command."`
}

// Notes are the parameters for what a job has besides its command and schedule.
type Notes struct {
	Disabled bool    `arg:"commented" doc:"Keep the job in the crontab, but do not run it."`
	Comment  *string `arg:"comment" doc:"A comment above the job."`
}

type (
	setJobArgs struct {
		owner
		TimeArgs
		command
		Notes
		identifier
	}
	setSpecialArgs struct {
		owner
		Special string `arg:"special,required" doc:"A schedule such as @reboot or @daily."`
		command
		Notes
		identifier
	}
	removeJobArgs struct {
		owner
		command
		TimeArgs
		identifier
	}
	removeSpecialArgs struct {
		owner
		command
		Special string `arg:"special" doc:"The job's schedule, such as @reboot."`
		identifier
	}
	variableArgs struct {
		owner
		Name string `arg:"name,required" doc:"The variable."`
	}
	setVariableArgs struct {
		variableArgs
		Value string `arg:"value" doc:"Its value."`
	}
	fileArgs struct {
		owner
		Path string `arg:"path,required" doc:"A file on the minion."`
	}
)

// Functions returns the cron functions.
func Functions() []*modules.Func {
	return append(listFunctions(),
		declareEdit(function.Info{Name: "cron.set_job", Doc: "Add or update a job.", Example: "root 0 3 '*' '*' '*' /usr/local/bin/backup"}, func(a setJobArgs) Edit {
			return SetJob(Job{Times: a.Times(), Command: a.Command, Comment: a.Comment, Identifier: a.Identifier, Disabled: a.Disabled})
		}),
		declareEdit(function.Info{Name: "cron.set_special", Doc: "Add or update a job with a schedule such as @reboot.", Example: "root @daily /usr/local/bin/backup"}, func(a setSpecialArgs) Edit {
			return SetJob(Job{Special: a.Special, Command: a.Command, Comment: a.Comment, Identifier: a.Identifier, Disabled: a.Disabled})
		}),
		declareEdit(function.Info{Name: "cron.rm_job", Aliases: []string{"cron.rm"}, Doc: "Remove a job.", Example: "root /usr/local/bin/backup"}, func(a removeJobArgs) Edit {
			return RemoveJob(Job{Times: a.Times(), Command: a.Command, Identifier: a.Identifier})
		}),
		declareEdit(function.Info{Name: "cron.rm_special", Doc: "Remove a job with a schedule such as @reboot.", Example: "root /usr/local/bin/backup @daily"}, func(a removeSpecialArgs) Edit {
			return RemoveJob(Job{Special: a.Special, Command: a.Command, Identifier: a.Identifier})
		}),
		declareEdit(function.Info{Name: "cron.set_env", Doc: "Set a variable in a crontab.", Example: "root MAILTO ops@example.com"},
			func(a setVariableArgs) Edit { return SetVariable(a.Name, a.Value) }),
		declareEdit(function.Info{Name: "cron.rm_env", Doc: "Remove a variable from a crontab.", Example: "root MAILTO"},
			func(a variableArgs) Edit { return RemoveVariable(a.Name) }),
		modules.Declare(function.Info{Name: "cron.write_cron_file", Doc: "Make a file a user's crontab.", Example: "root /root/crontab"}, writeFile),
	)
}

func declareEdit[A interface{ user() string }](info function.Info, edit func(A) Edit) *modules.Func {
	return modules.Declare(info, func(h *modules.Host, a A) (Status, error) { return Apply(h, a.user(), edit(a)) })
}

func writeFile(h *modules.Host, a fileArgs) (bool, error) {
	content, err := os.ReadFile(a.Path)
	if err != nil {
		return false, err
	}
	return h.Succeeded(Write(h, a.User, string(content)))
}
