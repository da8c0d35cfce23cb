// Package standin compiles a minion's pillar, on the master or on a minion that
// has none. Its templates call functions on a stand-in with that minion's id and
// grains. It may import extension, modules, pillar and the packages below them.
package standin

import (
	"context"
	"errors"

	"brine/internal/config"
	"brine/internal/extension"
	"brine/internal/extpillar"
	"brine/internal/secret"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
	"brine/pillar"
)

// Pillar is a compiled pillar.
type Pillar struct {
	Data    *value.Map
	Secrets []string
	// Pure says that it depends on nothing but grains, settings and the files that it read.
	Pure bool
}

// Compile renders a pillar on base, whose Files are the pillar tree and whose Config has the minion's id.
// It fills in the request's Saltenv and NewRenderer.
func Compile(base modules.Host, grains *value.Map, request pillar.Request, sources ...extpillar.Source) (compiled Pillar, err error) {
	defer value.Catch(&err)
	var marked []string
	base.Minion, base.Learn = minion{grains}, func(secrets []string) { marked = append(marked, secrets...) }
	host := modules.NewHost(base)
	if host.Intercept == nil { // else no code may run unseen
		defer extension.Attach(host)()
	}
	request.Saltenv = base.Config.Text("saltenv")
	request.NewRenderer = extpillar.RendererOn(host)
	for _, source := range sources {
		request.Externals = append(request.Externals, source.For(host))
	}
	data, err := pillar.Compile(request)
	if err != nil {
		return Pillar{}, err
	}
	return Pillar{data, append(secret.Keys(base.Config.Texts("secret_keys")).Find(data), marked...), host.Pure()}, nil
}

// Top renders the top files alone, on a base like that of Compile.
func Top(base modules.Host, grains *value.Map) (merged *value.Map, err error) {
	defer value.Catch(&err)
	base.Minion = minion{grains}
	host := modules.NewHost(base)
	defer extension.Attach(host)()
	envs, err := host.Files.Envs()
	if err != nil {
		return nil, err
	}
	return top.PillarTargets(extpillar.RendererOn(host)(value.NewMap(0)), append(envs, host.Saltenv))
}

type minion struct{ grains *value.Map }

func (m minion) Grains() *value.Map                             { return m.grains.Copy() }
func (m minion) MasterSettings(c *config.Config) *config.Config { return c }

func (minion) ReloadGrains(context.Context) error {
	return errors.New("a pillar file cannot change grains")
}

func (minion) Pillar(context.Context, string, *value.Map) (*value.Map, error) {
	return nil, errors.New("a pillar file cannot ask for the pillar that it is part of; use pillar.get")
}
