package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"brine/internal/adopt"
	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/ctl"
)

func importCommand() *cobra.Command {
	var into string
	var timeout float64
	command := &cobra.Command{
		Use:   "import MINION KIND NAME...",
		Short: "Write states for what a host already has",
		Long:  "Write states for what a host already has. Applying them changes nothing.\nThe kinds: " + strings.Join(adopt.Kinds(), ", ") + ". For cron, a name is a user.",
		Example: `  ctl import web1 file /etc/nginx --into nginx.config
  ctl import web1 user deploy lena`,
		Args: cobra.MinimumNArgs(3),
	}
	attach(command, func(in invocation) error {
		wanted, err := adopt.New(in.args[0], in.args[1], in.args[2:], into)
		if err != nil {
			return cli.Usage("%w", err)
		}
		tree, err := adopt.OpenTree(in.ctx, in.config)
		if err != nil {
			return err
		}
		request := control.Publication{Timeout: cmp.Or(seconds(timeout), in.config.Seconds("timeout"))}
		return in.withClient(func(ctx context.Context, client *ctl.Client) error {
			return client.Import(ctx, request, wanted, tree, in.display)
		})
	})
	command.Flags().StringVar(&into, "into", "", "the new `SLS`, in place of imported.KIND_NAME")
	command.Flags().Float64VarP(&timeout, "timeout", "t", 0, "`seconds` to wait for the minion to take the job")
	return command
}
