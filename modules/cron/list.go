package cron

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type getEntryArgs struct {
	owner
	identifier
	Command string `arg:"cmd" doc:"The job's command, if no identifier is given."`
}

func listFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "cron.raw_cron", Doc: "Return a user's crontab as text.", Example: "root", Effect: function.Reads},
			func(h *modules.Host, a owner) (string, error) { return Read(h, a.User) }),
		modules.Declare(function.Info{Name: "cron.list_tab", Aliases: []string{"cron.ls"}, Doc: "List the lines, jobs and variables of a user's crontab.", Example: "root", Effect: function.Reads}, listTab),
		modules.Declare(function.Info{Name: "cron.get_entry", Doc: "Describe one job, or return False.", Example: "root identifier=backup", Effect: function.Reads}, getEntry),
	}
}

func listTab(h *modules.Host, a owner) (*value.Map, error) {
	content, err := Read(h, a.User)
	tab := Parse(content)
	var timed, special []*value.Map
	for _, job := range tab.Jobs {
		if job.Special == "" {
			timed = append(timed, job.describe())
		} else {
			special = append(special, job.describe())
		}
	}
	return value.MapOf("pre", tab.Pre, "crons", timed, "special", special, "env", tab.Env), err
}

func getEntry(h *modules.Host, a getEntryArgs) (value.Value, error) {
	content, err := Read(h, a.User)
	for _, job := range Parse(content).Jobs {
		if a.Identifier != "" && job.Identifier == a.Identifier || a.Identifier == "" && job.Command == a.Command {
			return job.describe(), err
		}
	}
	return value.Bool(false), err
}

func (j Job) describe() *value.Map {
	described := value.MapOf("spec", j.Special)
	if j.Special == "" {
		described = value.NewMap(0)
		for i, text := range j.Times {
			described.Set(timeFields[i].name, value.String(text))
		}
	}
	var identifier *string
	if j.Identifier != "" {
		identifier = &j.Identifier
	}
	described.Update(value.MapOf("identifier", identifier, "cmd", j.Command, "comment", j.Comment, "commented", j.Disabled))
	return described
}
