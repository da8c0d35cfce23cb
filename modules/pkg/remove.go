package pkg

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// RemoveArgs are the parameters of the functions and states that remove packages.
type RemoveArgs struct {
	Selection
	Options
}

func removeFunc() *modules.Func {
	return removal(function.Info{
		Name: "pkg.remove", Example: "nginx",
		Doc: "Removes packages, and returns the old version of each that went. apt keeps their configuration files.",
	}, false)
}

func purgeFunc() *modules.Func {
	return removal(function.Info{
		Name: "pkg.purge", Example: "nginx", Doc: "Removes packages with their configuration files.",
	}, true)
}

func removal(info function.Info, purge bool) *modules.Func {
	return declare(info, func(m *Manager, a RemoveArgs) (*value.Map, error) {
		targets, err := m.Targets(a.Selection, nil)
		if err != nil {
			return nil, err
		}
		return m.Remove(targets, purge)
	})
}

// Removable returns the versions of a target that are there to be removed or purged.
func (m *Manager) Removable(database *Database, t Target, purge bool) []string {
	states := []State{Installed, Broken}
	if purge {
		states = append(states, Leftover)
	}
	return t.Constraint.Matching(database.Versions(t.Name, states...), m.Rules())
}

// Dependents returns the packages that would be removed along with some targets.
func (m *Manager) Dependents(targets []Target) ([]string, error) {
	return m.backend.dependents(NamesOf(targets))
}

// Remove removes those targets that are there. With an error too, it returns the changes that it made.
func (m *Manager) Remove(targets []Target, purge bool) (*value.Map, error) {
	result, err := m.transact(func(before *Database) error {
		var items []item
		for _, t := range targets {
			for _, version := range m.Removable(before, t, purge) {
				items = append(items, item{name: t.Name, version: version})
			}
		}
		if len(items) == 0 {
			return nil
		}
		return m.backend.remove(items, purge)
	})
	if err != nil {
		err = fmt.Errorf("Problem encountered removing package(s): %w", err)
	}
	changes, leftovers := result.Of(Installed, Broken), result.Of(Leftover)
	if purge && m.Family == Apt && changes.Len()+leftovers.Len() > 0 {
		return value.MapOf("removed", leftovers, "installed", changes), err
	}
	return changes, err
}

type autoremoveArgs struct {
	ListOnly bool `arg:"list_only" doc:"Only return their names."`
	Purge    bool `arg:"purge" doc:"Remove their configuration files too."`
}

func autoremoveFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.autoremove", Doc: "Removes the packages that came as dependencies and are no longer needed.", Example: "list_only=True",
	}, func(m *Manager, a autoremoveArgs) (value.Value, error) {
		if a.ListOnly {
			names, err := m.backend.unneeded()
			slices.Sort(names)
			return value.Of(names), err
		}
		result, err := m.transact(func(*Database) error { return m.backend.autoremove(a.Purge) })
		return result.Of(Installed), err
	})
}
