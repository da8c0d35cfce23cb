package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/master"
	"brine/internal/output"
	"brine/internal/spell"
	"brine/keys"
)

// withHint tells a person, and no script, why a target may have matched nothing.
func withHint(command *cobra.Command, run func(invocation) error) func(invocation) error {
	return func(in invocation) error {
		err := run(in)
		if errors.Is(err, cli.NoMatch) && cli.IsTerminal(os.Stderr) {
			if hint := whyNoMatch(command, in.config, in.args[0]); hint != "" {
				fmt.Fprintln(os.Stderr, output.Escape(hint))
			}
		}
		return err
	}
}

func whyNoMatch(command *cobra.Command, c *config.Config, target string) string {
	var accepted, waiting, subcommands []string
	// A user who may not read the keys gets no hint about them.
	if keeper, done, err := master.OpenKeys(c); err == nil {
		defer done()
		accepted, _ = keeper.List(keys.Accepted)
		waiting, _ = keeper.List(keys.Unaccepted)
	}
	for _, sub := range command.Commands() {
		subcommands = append(subcommands, sub.Name())
	}
	if id := spell.Guess(target, accepted); id != "" {
		return fmt.Sprintf("Did you mean the minion %s?", id)
	}
	if name := spell.Guess(target, subcommands); name != "" {
		return fmt.Sprintf("Did you mean '%s %s'?", command.Name(), name)
	}
	if _, err := os.Lstat(target); err == nil {
		return fmt.Sprintf("%s is a file here. Quote a target, as in '*', or the shell expands it.", target)
	}
	if len(waiting) > 0 {
		return fmt.Sprintf("Keys that wait to be accepted: %d. 'ctl key -L' lists them.", len(waiting))
	}
	return ""
}
