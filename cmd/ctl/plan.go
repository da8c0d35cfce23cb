package main

import (
	"context"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/ctl"
	"brine/internal/program"
)

// A route is the way to the minions: through the master, or over SSH.
type route func(invocation) (*ctl.Client, error)

func toMaster(in invocation) (*ctl.Client, error) { return ctl.Connect(in.config) }

// withClient connects to the master, for work that a signal ends.
func (in invocation) withClient(work func(context.Context, *ctl.Client) error) error {
	return in.along(toMaster, work)
}

// along is withClient for any route.
func (in invocation) along(connect route, work func(context.Context, *ctl.Client) error) error {
	client, err := connect(in)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, stop := cli.UntilSignal(in.ctx)
	defer stop()
	return work(ctx, client)
}

// attachReview wires a command that only looks at minions.
func attachReview(command *cobra.Command, via route, look func(*ctl.Client, context.Context, ctl.Review) error) *ctl.Review {
	var target targetFlags
	var review ctl.Review
	attach(command, func(in invocation) (err error) {
		if review.Request, err = target.request(in.config, in.args[0]); err != nil {
			return err
		}
		review.Words, review.Display = ctl.PlanWords(in.args[1:]), in.display
		return in.along(via, func(ctx context.Context, client *ctl.Client) error { return look(client, ctx, review) })
	})
	target.add(command)
	command.Flags().BoolVar(&review.Detailed, "detailed-exitcode", false, "exit with 0 if nothing differs, 1 after an error, and 2 if something differs")
	return &review
}

func planCommand(via route) *cobra.Command {
	command := &cobra.Command{
		Use:   "plan TARGET [SLS]... [KEY=VALUE]...",
		Short: "Show what applying states would create, change and remove",
		Long:  "Show what applying states would create, change and remove.\nWithout an SLS, the top file chooses. The keys are those of state.apply, such as saltenv and pillar.",
		Example: `  ctl plan '*'
  ctl plan 'web*' nginx --save nginx.plan`,
		Args: cobra.MinimumNArgs(1),
	}
	review := attachReview(command, via, (*ctl.Client).Plan)
	command.Flags().StringVar(&review.Save, "save", "", "write the plan to a `file`, for '"+program.Command("ctl")+" apply --plan'")
	return command
}

func driftCommand(via route) *cobra.Command {
	command := &cobra.Command{
		Use:     "drift TARGET",
		Short:   "Show what has changed on hosts since their last apply, apart from edits to the tree",
		Example: `  ctl drift '*' --detailed-exitcode`,
		Args:    cobra.ExactArgs(1),
	}
	attachReview(command, via, (*ctl.Client).Drift)
	return command
}
