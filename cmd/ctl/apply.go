package main

import (
	"context"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/ctl"
	"brine/internal/program"
)

type applyFlags struct {
	via    route
	target targetFlags
	pace   paceFlags
	plan   string
	yes    bool
}

func applyCommand(via route) *cobra.Command {
	f := applyFlags{via: via}
	command := &cobra.Command{
		Use:   "apply {TARGET [SLS]... [KEY=VALUE]... | --plan FILE}",
		Short: "Apply a plan that was reviewed, or nothing",
		Example: `  ctl apply 'web*' nginx
  ctl apply --plan nginx.plan --canary 1 -b 25% --check 'service.status nginx'`,
		Args: cobra.ArbitraryArgs,
	}
	attach(command, f.run)
	f.target.add(command)
	f.pace.add(command)
	command.Flags().StringVar(&f.plan, "plan", "", "apply a `file` of '"+program.Command("ctl")+" plan --save', unless anything has changed since")
	command.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask")
	return command
}

func (f *applyFlags) run(in invocation) (err error) {
	var target string
	if f.plan == "" && len(in.args) == 0 {
		return cli.Usage("name a target, or a saved plan with --plan")
	} else if f.plan == "" {
		target, in.args = in.args[0], in.args[1:]
	}
	a := ctl.Application{Words: ctl.PlanWords(in.args), Yes: f.yes, Display: in.display}
	if a.Request, err = f.target.request(in.config, target); err != nil {
		return err
	}
	if err := f.pace.apply(&a.Request); err != nil {
		return err
	}
	return in.along(f.via, func(ctx context.Context, client *ctl.Client) error {
		if f.plan != "" {
			return client.ApplyFile(ctx, a, f.plan)
		}
		return client.Apply(ctx, a)
	})
}
