package extension

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"brine/grains"
	"brine/internal/config"
	"brine/internal/extension/synced"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// AddGrains lays what the synced grain functions return over the grains that are known.
// It is a job of its own on the fields of base. A function that fails is logged and left out.
func AddGrains(base modules.Host, known *value.Map) {
	base.Minion = unfinished{known}
	h := modules.NewHost(base).WithGrains(known)
	defer Attach(h)()
	for _, m := range (finder{h: h, kind: synced.Grains}).all() {
		for _, name := range slices.Sorted(maps.Keys(m.routines)) {
			r, keywords := m.routines[name], value.NewMap(0)
			if r.takes("grains", false) {
				keywords.Set("grains", known)
			}
			if r.takes("proxy", false) {
				keywords.Set("proxy", nil)
			}
			answer, err := r.call(conversation{Host: h, limit: loadLimit(h)}, function.Args{Keywords: keywords})
			if err != nil {
				h.Log.Error(fmt.Sprintf("the grains of %s are left out: %v", r.info.Name, err))
			}
			grains.Overlay(h.Config, known, mapOf(answer.At("result")))
		}
	}
}

// unfinished is a minion that does not know all its grains yet.
type unfinished struct{ grains *value.Map }

func (m unfinished) Grains() *value.Map                           { return m.grains.Copy() }
func (unfinished) MasterSettings(c *config.Config) *config.Config { return c }

func (unfinished) ReloadGrains(context.Context) error {
	return errors.New("a grain function cannot set grains; return them")
}

// Pillar is empty, because the real one is made from the grains.
func (unfinished) Pillar(context.Context, string, *value.Map) (*value.Map, error) {
	return value.NewMap(0), nil
}
