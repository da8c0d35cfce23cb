package config

import (
	"slices"
	"sync"

	"brine/internal/value"
	"brine/modules"
)

// A layer gives the map in which to look for a top-level name. It is loaded only
// when its turn comes, so a setting can be read while the pillar is broken.
type layer func(h *modules.Host, name string) (*value.Map, error)

// jobSettings holds a job's own copy of each configuration, which its templates may change.
type jobSettings struct{ byConfig sync.Map }

func settings(h *modules.Host) *value.Map {
	copies := &modules.Shared[jobSettings](h).byConfig
	all, found := copies.Load(h.Config)
	if !found {
		all, _ = copies.LoadOrStore(h.Config, h.Config.All())
	}
	return all.(*value.Map)
}

// settingsLayer also has the grains and the pillar under those names, as Salt's opts do.
func settingsLayer(h *modules.Host, name string) (*value.Map, error) {
	switch name {
	case "grains":
		return value.MapOf(name, h.Grains()), nil
	case "pillar":
		pillar, err := h.Pillar()
		return value.MapOf(name, pillar), err
	}
	return settings(h), nil
}

func grainsLayer(h *modules.Host, _ string) (*value.Map, error) { return h.Grains(), nil }

func pillarLayer(h *modules.Host, _ string) (*value.Map, error) { return h.Pillar() }

func masterLayer(h *modules.Host, _ string) (*value.Map, error) {
	pillar, err := h.Pillar()
	master, _ := pillar.At("master").(*value.Map)
	return master, err
}

func defaultsLayer(*modules.Host, string) (*value.Map, error) {
	return value.MapOf("hosts.file", "/etc/hosts", "aliases.file", "/etc/aliases",
		"ca.cert_base_path", "/etc/pki", "test.foo", "unconfigured"), nil
}

type omitted struct{ settings, grains, pillar, master bool }

// layers returns those that are not omitted, the strongest first.
func (o omitted) layers() []layer {
	var kept []layer
	for i, omit := range []bool{o.settings, o.grains, o.pillar, o.master, false} {
		if !omit {
			kept = append(kept, []layer{settingsLayer, grainsLayer, pillarLayer, masterLayer, defaultsLayer}[i])
		}
	}
	return kept
}

// collect returns every name that wanted accepts, with its value from the strongest layer.
func collect(h *modules.Host, layers []layer, wanted func(name string) bool) (*value.Map, error) {
	found := value.NewMap(0)
	for _, load := range slices.Backward(layers) {
		data, err := load(h, "")
		if err != nil {
			return nil, err
		}
		for _, name := range data.Names() {
			if wanted(name) {
				found.Set(name, data.At(name))
			}
		}
	}
	return found, nil
}
