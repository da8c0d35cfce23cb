package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/ctl"
	"brine/internal/output"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// inspectFlags are those of the commands that look at what one minion gets.
type inspectFlags struct {
	env         string
	showSecrets bool
}

// attach makes a command print what look gives: through forPeople, unless --out names a format.
func (f *inspectFlags) attach(command *cobra.Command, envFlag string, look func(invocation) (value.Value, error), forPeople func(value.Value) string) {
	command.Flags().StringVar(&f.env, envFlag, "", "use this `environment`, in place of the minion's")
	command.Flags().BoolVar(&f.showSecrets, "show-secrets", false, "do not mask secrets")
	settings := attach(command, func(in invocation) error {
		answer, err := look(in)
		if err != nil {
			return err
		}
		if command.Flags().Changed("out") {
			return in.display.Print(answer, "", false)
		}
		_, err = io.WriteString(in.display, output.Escape(forPeople(answer)))
		return err
	})
	command.ValidArgsFunction = completeMinion(&settings.Dir, envFlag == "saltenv")
}

// askAbout calls a function on the minion of the first argument, for the SLS names of the others.
func (f *inspectFlags) askAbout(function string) func(invocation) (value.Value, error) {
	return func(in invocation) (value.Value, error) {
		call := pubsub.Invocation{Function: function, Words: []string{"mods=" + strings.Join(in.args[1:], ","), "saltenv=" + f.env}}
		return ask(in.ctx, in.config, in.args[0], pubsub.Job{Calls: []pubsub.Invocation{call}, Verbatim: []string{"mods"}, ShowSecrets: f.showSecrets})
	}
}

func renderCommand() *cobra.Command {
	var f inspectFlags
	command := &cobra.Command{
		Use: "render MINION SLS", Short: "Show an SLS file as a minion's templates make it", Example: "  ctl render web1 nginx.config", Args: cobra.ExactArgs(2),
	}
	f.attach(command, "saltenv", f.askAbout("state.show_rendered"), value.Str)
	return command
}

func graphCommand() *cobra.Command {
	var f inspectFlags
	var format string
	command := &cobra.Command{
		Use:   "graph MINION [SLS]...",
		Short: "Draw a minion's states and their requisites, clustered by SLS",
		Example: `  ctl graph web1 | dot -Tsvg >highstate.svg
  ctl graph web1 nginx --format mermaid`,
		Args: cobra.MinimumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error {
			if format != "dot" && format != "mermaid" {
				return cli.Usage("--format takes dot or mermaid, and not %s", format)
			}
			return nil
		},
	}
	command.Flags().StringVar(&format, "format", "dot", "the `language`: dot or mermaid")
	f.attach(command, "saltenv", f.askAbout("state.show_graph"), func(answer value.Value) string {
		if format == "mermaid" {
			return ctl.ReadDiagram(answer).Mermaid()
		}
		return ctl.ReadDiagram(answer).DOT()
	})
	return command
}

func explainCommand() *cobra.Command {
	var f inspectFlags
	command := &cobra.Command{
		Use: "explain MINION KEY", Short: "Say which pillar file and line set a value, and which it overrode",
		Long:    "Say which pillar file and line set a value, and which it overrode.\nColons separate the levels of KEY.",
		Example: "  ctl explain web1 nginx:workers", Args: cobra.ExactArgs(2),
	}
	f.attach(command, "pillarenv", func(in invocation) (value.Value, error) {
		client, err := ctl.Connect(in.config)
		if err != nil {
			return nil, err
		}
		defer client.Close()
		words := []string{"minion=" + in.args[0], "key=" + in.args[1], "pillarenv=" + f.env, fmt.Sprint("show_secrets=", f.showSecrets)}
		result, err := client.Run(in.ctx, pubsub.Invocation{Function: "pillar.explain", Words: words})
		if err != nil {
			return nil, err
		}
		return result.Value.Unpack()
	}, ctl.Explanation)
	return command
}

// completeMinion completes an id, and after it SLS names if the command takes them.
func completeMinion(dir *string, thenSLS bool) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		c, _, err := config.Load(config.Master, *dir)
		switch {
		case err != nil:
			return nil, cobra.ShellCompDirectiveError
		case len(args) == 0:
			return offer(minionIDs(c, keys.Accepted), typed)
		case thenSLS:
			return offer(slsNames(command.Context(), c), typed)
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}
