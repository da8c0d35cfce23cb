package master

import (
	"context"
	"errors"

	"brine/internal/catalog"
	"brine/internal/function"
	agent "brine/internal/minion"
	"brine/internal/standin"
	"brine/internal/value"
	"brine/modules"
	runnerfunc "brine/modules/runner"
)

func topRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "pillar.show_top", Effect: function.Reads, Example: "web1",
			Doc: "Render the pillar's top files for a minion, and show every target in them, whether or not it matches."}, showPillarTop),
	}
}

type pillarTopArgs struct {
	Minion string `arg:"minion" doc:"The id, which need not be accepted. The default is the first accepted one."`
	Env    string `arg:"saltenv" default:"base" doc:"The environment that roots named __env__ serve."`
}

func showPillarTop(o *operator, args pillarTopArgs) (*value.Map, error) {
	if accepted := o.keys.Accepted(); args.Minion == "" && len(accepted) > 0 {
		args.Minion = accepted[0]
	}
	ctx, cancel := context.WithTimeout(runnerfunc.With(o.lifetime(), o.runForPillar), renderTime)
	defer cancel()
	merged, err := standin.Top(modules.Host{
		Ctx: ctx, Config: o.config.With("id", args.Minion, "saltenv", args.Env), Log: o.log,
		Files: o.pillarView(), Functions: agent.Functions(), States: catalog.States(),
	}, o.grainsByID(args.Minion))
	if err != nil {
		return nil, errors.New(detail(err))
	}
	return merged, nil
}
