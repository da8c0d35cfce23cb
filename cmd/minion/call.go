package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/minion"
	"brine/internal/value"
	"brine/pubsub"
)

type callFlags struct {
	settings                        cli.Settings
	output                          cli.Output
	id, master                      string
	fileRoots, pillarRoots          []string
	local, grains, doc, passthrough bool
	showSecrets, metadata           bool
	verbatim                        []string
}

func callCommand(name string) *cobra.Command {
	var f callFlags
	command := &cobra.Command{
		Use:   name + " FUNCTION [ARG]...",
		Short: "Run one function on this host",
		Example: `  salt-call state.apply                     apply this host's states, from the master
  salt-call --local state.apply web test=True   try web.sls from /srv/salt, with no master
  salt-call --local sys.doc file.managed    read about a function`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), args) },
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return minion.Functions().Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	flags := command.Flags()
	f.settings.AddFlags(flags)
	f.output.AddFlags(command)
	flags.BoolVar(&f.local, "local", false, "take states and pillar from this host, with no master")
	flags.StringArrayVar(&f.fileRoots, "file-root", nil, "take states from this `folder`")
	flags.StringArrayVar(&f.pillarRoots, "pillar-root", nil, "take pillar from this `folder`")
	flags.StringVar(&f.id, "id", "", "the minion's id")
	flags.StringVar(&f.master, "master", "", "the master's `address`")
	flags.BoolVarP(&f.grains, "grains", "g", false, "print this host's grains")
	flags.BoolVarP(&f.doc, "doc", "d", false, "print the help of a function or module")
	flags.BoolVar(&f.passthrough, "retcode-passthrough", false, "exit with the status of a failed command, instead of 1")
	flags.BoolVar(&f.showSecrets, "show-secrets", false, "do not mask secrets in a state run")
	flags.BoolVar(&f.metadata, "metadata", false, "print the function, its arguments, the id and the status with the result")
	flags.StringSliceVar(&f.verbatim, "no-parse", nil, "keep the values of these `keywords` as text")
	flags.Bool("no-return-event", false, "makes no difference: a call's result stays on this host")
	return command
}

func (f *callFlags) run(ctx context.Context, args []string) error {
	switch {
	case f.grains:
		args, f.local = []string{"grains.items"}, true
	case f.doc:
		args, f.local = append([]string{"sys.doc"}, args...), true
	case len(args) == 0:
		return cli.Usage("name a function, such as test.ping")
	}
	c, log, err := f.settings.Load(config.Minion, false)
	if err != nil {
		return err
	}
	display, err := f.output.Open(c)
	if err != nil {
		return err
	}
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	request := pubsub.Job{Calls: []pubsub.Invocation{{Function: args[0], Words: args[1:]}}, Verbatim: f.verbatim, ShowSecrets: f.showSecrets}
	c, started := f.override(c), time.Now()
	outcome, err := minion.Call(ctx, c, log, request)
	if err != nil {
		return err
	}
	if outcome.Err != nil {
		return fmt.Errorf("Error running '%s': %w", args[0], outcome.Err)
	}
	if f.metadata {
		c, _ = minion.WithID(c, false) // the call has checked the id
		outcome.Outputter, outcome.Value = "", value.MapOf("fun", args[0], "fun_args", args[1:], "id", c.Text("id"),
			"jid", minion.JIDAt(started), "retcode", outcome.Code, "return", outcome.Value)
	}
	if err := errors.Join(display.Print(value.MapOf("local", outcome.Value), outcome.Outputter, outcome.Code != 0), display.Close()); err != nil {
		return err
	}
	return f.status(outcome.Code)
}

func (f *callFlags) status(code int) error {
	switch {
	case code == 0:
		return nil
	case f.passthrough && code > 0 && code < 256:
		return cli.Status(code)
	}
	return cli.Failed
}

// override puts the flags into the settings.
func (f *callFlags) override(c *config.Config) *config.Config {
	pairs := []any{"__cli", "salt-call"}
	if f.id != "" {
		pairs = append(pairs, "id", f.id)
	}
	if f.master != "" {
		pairs = append(pairs, "master", f.master)
	}
	if f.local {
		pairs = append(pairs, "file_client", "local")
	}
	for setting, folders := range map[string][]string{"file_roots": f.fileRoots, "pillar_roots": f.pillarRoots} {
		for i, folder := range folders {
			folders[i], _ = filepath.Abs(folder) // the settings were found from the working folder already
		}
		if len(folders) > 0 {
			pairs = append(pairs, setting, value.MapOf("base", folders))
		}
	}
	return c.With(pairs...)
}
