package minion

import (
	"context"
	"errors"
	"fmt"

	"brine/internal/catalog"
	"brine/internal/extpillar"
	"brine/internal/fileserver"
	"brine/internal/standin"
	"brine/internal/value"
	"brine/modules"
	"brine/pillar"
)

// local is the upstream of a minion that reads its own file_roots and pillar_roots.
type local struct {
	agent                 *agent
	stateTree, pillarTree *fileserver.Roots
	sources               []extpillar.Source
}

func newLocal(a *agent) (*local, error) {
	stateTree, stateErr := fileserver.NewRoots(a.config, "file_roots")
	pillarTree, pillarErr := fileserver.NewRoots(a.config, "pillar_roots")
	sources, sourceErr := extpillar.New(a.config)
	return &local{a, stateTree, pillarTree, sources}, errors.Join(stateErr, pillarErr, sourceErr)
}

func (l *local) files() (fileserver.Source, func(*fileserver.View)) {
	return l.stateTree, func(*fileserver.View) {}
}

func (l *local) pillar(ctx context.Context, env, _ string) (*value.Map, []string, error) {
	compiled, err := standin.Compile(modules.Host{
		Ctx: ctx, Config: l.agent.config, Log: l.agent.log,
		Files: fileserver.NewView(ctx, l.pillarTree), Functions: Functions(), States: catalog.States(),
	}, l.agent.currentGrains().Map, env, l.sources...)
	// Whoever runs without a master can read the pillar tree anyway.
	if failure, ok := errors.AsType[*pillar.Error](err); ok {
		err = fmt.Errorf("%w\n%s", err, failure.Detail())
	}
	return compiled.Data, compiled.Secrets, err
}

func (*local) settings() *value.Map                { return nil }
func (*local) grainsChanged(context.Context) error { return nil }
