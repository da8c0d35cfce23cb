package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/ctl"
	"brine/internal/master"
	"brine/internal/value"
	"brine/modules/sys"
	"brine/pubsub"
)

func runCommand(name string) *cobra.Command {
	var doc bool
	var timeout float64
	command := &cobra.Command{
		Use:   name + " RUNNER [ARG]...",
		Short: "Run a function on the master: look up jobs, minions, files and the audit trail",
		Example: `  salt-run jobs.lookup_jid 20270104120000000000
  salt-run manage.down
  salt-run -d jobs      read about the runners for jobs`,
		Args: cobra.ArbitraryArgs,
		ValidArgsFunction: func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completeCall(master.Runners(), args, typed)
		},
	}
	command.Flags().BoolVarP(&doc, "doc", "d", false, "print the help of runners")
	command.Flags().Float64VarP(&timeout, "timeout", "t", 0, "`seconds` that a runner waits for minions")
	attach(command, func(in invocation) error {
		if doc || len(in.args) == 0 {
			return printRunnerDocs(in)
		}
		call := pubsub.Invocation{Function: in.args[0], Words: in.args[1:]}
		if signature, err := master.Runners().Signature(call.Function); err == nil && timeout > 0 && signature.Param("timeout") != nil {
			call.Words = append([]string{fmt.Sprint("timeout=", timeout)}, call.Words...)
		}
		return callRunner(in, call)
	})
	return command
}

func callRunner(in invocation, call pubsub.Invocation) error {
	client, err := ctl.Connect(in.config)
	if errors.Is(err, control.ErrNoMaster) && call.Function == master.MoveInRunner {
		return moveIn(in, call)
	}
	if err != nil {
		return err
	}
	defer client.Close()
	client.Printed = func(text string) {
		if fmt.Fprint(in.display, text); in.display.Flush() != nil {
			client.Close()
		}
	}
	result, err := client.Run(in.ctx, call)
	if err != nil {
		return err
	}
	answer, err := result.Value.Unpack()
	if err != nil {
		return err
	}
	if err := in.display.Print(answer, result.Outputter, false); err != nil || result.Code == 0 {
		return err
	}
	return cli.Status(1)
}

func moveIn(in invocation, call pubsub.Invocation) error {
	if call.HasArguments() {
		return cli.Usage("%s takes no arguments; the setting database says where to", call.Function)
	}
	moved, err := master.MoveIn(in.config)
	if err != nil {
		return err
	}
	return in.display.Print(value.Of(moved), "", false)
}

func printRunnerDocs(in invocation) error {
	docs := value.NewMap(0)
	for _, name := range master.Runners().Names() {
		if signature, err := master.Runners().Signature(name); err == nil && strings.HasPrefix(name, strings.Join(in.args, "")) {
			docs.Set(name, value.String(sys.RunnerManual(signature)))
		}
	}
	ctl.PrintDocs(in.display, docs)
	return nil
}
