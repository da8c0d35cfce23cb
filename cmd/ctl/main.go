// Ctl is the operator's command: it runs jobs on minions, and manages keys and the job store.
package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"brine/internal/agentless/openssh"
	"brine/internal/cli"
	"brine/internal/config"
)

func main() {
	if openssh.IsAsked() {
		os.Exit(openssh.Answer())
	}
	os.Exit(cli.Run(command(cli.Name()), os.Args[1:]))
}

func command(name string) *cobra.Command {
	switch name {
	case "salt":
		return jobCommand(name)
	case "salt-key":
		return keyCommand(name)
	case "salt-run":
		return runCommand(name)
	case "salt-cp":
		return copyCommand(name)
	case "salt-ssh":
		return saltSSHCommand(name)
	}
	root := jobCommand(name)
	root.AddCommand(keyCommand("key"), runCommand("run"), copyCommand("cp"), demoCommand())
	root.AddCommand(planCommand(toMaster), applyCommand(toMaster), driftCommand(toMaster), importCommand(), sshCommand())
	root.AddCommand(validateCommand(), fmtCommand(), consoleCommand(), renderCommand(), explainCommand(), graphCommand())
	return root
}

// invocation is what every subcommand works with.
type invocation struct {
	ctx     context.Context
	config  *config.Config
	log     *slog.Logger
	display *cli.Display
	args    []string
}

// attach gives a command the flags for settings and output, and makes it call run.
func attach(command *cobra.Command, run func(invocation) error) *cli.Settings {
	var settings cli.Settings
	var output cli.Output
	settings.AddFlags(command.Flags())
	output.AddFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		c, log, err := settings.Load(config.Master, false)
		if err != nil {
			return err
		}
		display, err := output.Open(c)
		if err != nil {
			return err
		}
		err = run(invocation{command.Context(), c, log, display, args})
		return cmp.Or(display.Close(), err)
	}
	return &settings
}
