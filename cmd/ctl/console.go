package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/ctl"
	"brine/internal/ctl/console"
	"brine/internal/logging"
	"brine/internal/minion"
	"brine/internal/value"
	"brine/pubsub"
)

func consoleCommand() *cobra.Command {
	var tree treeFlags
	command := &cobra.Command{
		Use:   "console [MINION]",
		Short: "Evaluate Jinja expressions with a minion's grains, pillar and functions, or with this host's",
		Example: `  ctl console web1
  echo "pillar.users | length" | ctl console web1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return localConsole(command.Context(), &tree)
			}
			if len(tree.fileRoots)+len(tree.pillarRoots) > 0 {
				return cli.Usage("a minion takes its trees from the master; leave out MINION, or --file-root and --pillar-root")
			}
			return remoteConsole(command.Context(), tree.dir, args[0])
		},
		ValidArgsFunction: completeMinion(&tree.dir, false),
	}
	tree.add(command.Flags())
	return command
}

func localConsole(ctx context.Context, tree *treeFlags) error {
	c, review, err := tree.load("")
	if err = errors.Join(append(review.Unread, err)...); err != nil {
		return err
	}
	log := logging.New(logging.Sink{Writer: os.Stderr, Level: slog.LevelWarn})
	return console.Run(ctx, c.Text("id"), func(ctx context.Context, job pubsub.Job) (value.Value, error) {
		outcome, err := minion.Call(ctx, c, log, job)
		return outcome.Value, errors.Join(err, outcome.Err)
	})
}

func remoteConsole(ctx context.Context, dir, id string) error {
	c, _, err := config.Load(config.Master, dir)
	if err != nil {
		return err
	}
	return console.Run(ctx, id, func(ctx context.Context, job pubsub.Job) (value.Value, error) { return ask(ctx, c, id, job) })
}

// ask runs a job on one minion.
func ask(ctx context.Context, c *config.Config, id string, job pubsub.Job) (value.Value, error) {
	client, err := ctl.Connect(c)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	answer, err := client.Ask(ctx, id, control.Publication{Job: job, Timeout: c.Seconds("timeout")})
	if errors.Is(err, ctl.ErrNoMatch) {
		return nil, ctl.NoSuchMinion(id)
	}
	return answer, err
}
