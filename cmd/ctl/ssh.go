package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"brine/internal/agentless"
	"brine/internal/cli"
	"brine/internal/ctl"
)

// sshJob is a job over SSH, which may be a raw command or a bootstrap instead of a function.
type sshJob struct {
	jobFlags
	ssh                   sshFlags
	raw, bootstrap, hosts bool
	master                string
}

const sshSummary = "Run a function over SSH on the hosts of the roster, with no minion there and no master here"

func sshCommand() *cobra.Command {
	command := &cobra.Command{Use: "ssh", Short: sshSummary}
	// Declaring its flags would slow every other command. The manual is written with no arguments.
	if len(os.Args) > 1 && !slices.Contains(os.Args, "ssh") {
		command.Run = func(*cobra.Command, []string) {} // so that help lists it
		return command
	}
	sshJobCommand(command)
	for _, build := range []func(route) *cobra.Command{planCommand, applyCommand, driftCommand} {
		ssh := &sshFlags{Options: agentless.Options{Task: agentless.Functions{}}}
		sub := build(ssh.connect)
		sub.Example = strings.ReplaceAll(sub.Example, "ctl ", "ctl ssh ")
		ssh.appliesPlan = sub.Name() == "apply"
		ssh.add(sub)
		command.AddCommand(sub)
	}
	return command
}

// saltSSHCommand differs in -t, which elsewhere is the timeout.
func saltSSHCommand(name string) *cobra.Command {
	command := &cobra.Command{Use: name}
	command.Flags().BoolP("regen-thin", "t", false, "makes no difference: the program is checked on every run")
	command.Flags().Bool("thin", false, "the same")
	return sshJobCommand(command)
}

func sshJobCommand(command *cobra.Command) *cobra.Command {
	var f sshJob
	command.Use += " TARGET FUNCTION [ARG]..."
	command.Short = sshSummary
	command.Example = `  salt-ssh -i '*' test.ping                 accept the keys of new hosts
  salt-ssh 'web*' state.apply test=True
  salt-ssh --askpass admin@192.0.2.1 --sudo pkg.upgrade
  salt-ssh '*' -r 'df -h /'
  salt-ssh web1 --bootstrap --master salt.example.org`
	command.Args, f.via = cobra.ArbitraryArgs, f.ssh.connect
	attach(command, f.run)
	f.add(command)
	f.ssh.add(command)
	flags := command.Flags()
	flags.BoolVarP(&f.raw, "raw", "r", false, "run a command line in the login's shell, in place of a function")
	flags.BoolVar(&f.raw, "raw-shell", false, "the same")
	flags.BoolVar(&f.bootstrap, "bootstrap", false, "install and start the minion service, and accept its key")
	flags.StringVar(&f.master, "master", "", "the `address` at which a bootstrapped minion finds this master")
	flags.BoolVarP(&f.hosts, "hosts", "H", false, "list the hosts of the roster")
	return command
}

func (f *sshJob) run(in invocation) error {
	f.ssh.Task = agentless.Functions{}
	switch {
	case f.hosts:
		return f.listHosts(in)
	case f.master != "" && !f.bootstrap:
		return cli.Usage("--master goes with --bootstrap")
	case (f.raw || f.bootstrap) && (f.raw == f.bootstrap || f.follow || f.pace.check != ""):
		return cli.Usage("-r and --bootstrap go neither together nor with --follow or --check")
	case f.raw && len(in.args) < 2:
		return cli.Usage("name a target and a command, as in: '*' -r uptime")
	case f.raw:
		f.ssh.Task = agentless.Raw{Line: strings.Join(in.args[1:], " "), Sudo: f.ssh.flags.Changed("sudo")}
		in.args = []string{in.args[0], "raw"}
	case f.bootstrap && len(in.args) != 1:
		return cli.Usage("--bootstrap takes a target, and no function")
	case f.bootstrap:
		f.ssh.Task = agentless.Bootstrap{Master: f.master}
		in.args = append(in.args, "bootstrap")
	}
	return f.jobFlags.run(in)
}

func (f *sshJob) listHosts(in invocation) error {
	fleet, err := f.ssh.open(in)
	if err != nil {
		return err
	}
	defer fleet.Close()
	hosts, err := fleet.Roster()
	if err != nil {
		return err
	}
	addresses, err := hosts.Addresses()
	if err != nil {
		return err
	}
	return in.display.Print(addresses, "", false)
}

func (f *sshFlags) connect(in invocation) (*ctl.Client, error) {
	fleet, err := f.open(in)
	if err != nil {
		return nil, err
	}
	return ctl.Through(fleet), nil
}

func (f *sshFlags) open(in invocation) (*agentless.Fleet, error) {
	c, err := f.settings(in)
	if err != nil {
		return nil, err
	}
	if f.appliesPlan && (c.Bool("ssh_wipe") || c.Bool("rand_thin_dir")) {
		return nil, cli.Usage("a plan waits on its host to be applied, so apply does not go with --wipe or --rand-thin-dir")
	}
	return agentless.Open(c, in.log, f.Options)
}
