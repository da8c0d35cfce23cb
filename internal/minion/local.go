package minion

import (
	"context"
	"errors"
	"fmt"

	"brine/internal/catalog"
	"brine/internal/fileserver"
	"brine/internal/standin"
	"brine/internal/trees"
	"brine/internal/value"
	"brine/modules"
	"brine/pillar"
)

// local is the upstream of a minion that reads its own trees.
type local struct {
	agent *agent
	trees *trees.Trees
}

func newLocal(a *agent) (*local, error) {
	opened, err := trees.Open(a.config, a.log)
	return &local{a, opened}, err
}

func (l *local) files() (fileserver.Source, func(*fileserver.View)) {
	return l.trees.States, func(*fileserver.View) {}
}

func (l *local) pillar(ctx context.Context, env, _ string) (*value.Map, []string, error) {
	compiled, err := standin.Compile(modules.Host{
		Ctx: ctx, Config: l.agent.config, Log: l.agent.log,
		Files: fileserver.NewView(ctx, l.trees.Pillar), Functions: Functions(), States: catalog.States(),
	}, l.agent.currentGrains().Map, pillar.Request{Env: env, Base: l.agent.config.Map("pillar")}, l.trees.Sources...)
	// Whoever runs without a master can read the pillar tree anyway.
	if failure, ok := errors.AsType[*pillar.Error](err); ok {
		err = fmt.Errorf("%w\n%s", err, failure.Detail())
	}
	return compiled.Data, compiled.Secrets, err
}

func (*local) settings() *value.Map                { return nil }
func (*local) grainsChanged(context.Context) error { return nil }
