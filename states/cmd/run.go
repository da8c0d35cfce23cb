package cmd

import (
	"brine/internal/function"
	"brine/modules/cmd"
	"brine/states"
)

type runArgs struct {
	Name cmd.Line `arg:"name,required" doc:"The command, which a shell runs."`
	options
}

func runStates() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "cmd.run", Lacks: lacks,
			Doc:     "Run a command.\nIt runs every time, unless creates, unless, onlyif or onchanges holds it back.",
			Example: "make install:\n  cmd.run:\n    - cwd: /usr/src/app\n    - creates: /usr/local/bin/app",
		}, run),
		states.Declare(function.Info{
			Name: "cmd.wait", Aliases: []string{"cmd.watch"}, Lacks: lacks,
			Doc:     "Run a command when a watched state has changed.",
			Example: "newaliases:\n  cmd.wait:\n    - watch:\n      - file: /etc/aliases",
		}, onWatch(run)),
	}
}

func run(c *states.Context, a runArgs) (*states.Change, error) {
	line := string(a.Name)
	return a.change(c, line, `Command "`+line+`"`, func(line string, o cmd.Options) (cmd.Result, error) { return cmd.Run(c.Host, line, o) })
}
