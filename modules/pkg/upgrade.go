package pkg

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Upgrades returns the version that Upgrade would bring each package to, of these or else of all.
func (m *Manager) Upgrades(names []string) (map[string]string, error) {
	if len(names) == 0 {
		return m.backend.upgrades()
	}
	database, err := m.Database()
	if err != nil {
		return nil, err
	}
	return m.Newer(upgradable(database, names))
}

func upgradable(database *Database, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return database.Version(name) == "" || database.Held(name) })
}

// Upgrade upgrades these packages, or else all, except held ones. With an error too, it returns the changes that it made.
func (m *Manager) Upgrade(names []string) (*value.Map, error) {
	result, err := m.transact(func(before *Database) error {
		if chosen := upgradable(before, names); len(chosen) > 0 || len(names) == 0 {
			return m.backend.upgrade(chosen)
		}
		return nil
	})
	if err != nil {
		err = fmt.Errorf("Problem encountered upgrading packages: %w", err)
	}
	return result.Of(Installed), err
}

type upgradeArgs struct {
	Refresh      bool   `arg:"refresh" default:"True" doc:"Fetch the lists first."`
	Name         string `arg:"name" doc:"The only package to upgrade."`
	Pkgs         List   `arg:"pkgs" doc:"The only packages to upgrade."`
	DownloadOnly bool   `arg:"downloadonly" alias:"download_only" doc:"Only put the packages in the package manager's cache."`
	Options
}

func upgradeFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.upgrade", Example: "dist_upgrade=True", Lacks: []string{"minimal", "obsoletes", "diff_attr"},
		Doc: "Upgrades packages, and returns the old and new version of each that changed.",
	}, func(m *Manager, a upgradeArgs) (_ *value.Map, err error) {
		var targets []Target
		if a.Name != "" || len(a.Pkgs) > 0 {
			if targets, err = m.Targets(Selection{Name: a.Name, Pkgs: a.Pkgs}, nil); err != nil {
				return nil, err
			}
		}
		if err := m.refreshIf(a.Refresh); err != nil {
			return nil, err
		}
		m.options.downloadOnly = a.DownloadOnly
		return m.Upgrade(NamesOf(targets))
	})
}

type listUpgradesArgs struct {
	Refresh bool `arg:"refresh" default:"True" doc:"Fetch the lists first."`
	// Here its default differs, so it hides the field of Options.
	DistUpgrade bool `arg:"dist_upgrade" default:"True" doc:"apt: count upgrades that install or remove other packages."`
	Options
}

func listUpgradesFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.list_upgrades", Aliases: []string{"pkg.list_updates"}, Doc: "Returns the version that an upgrade would bring each package to.",
	}, func(m *Manager, a listUpgradesArgs) (map[string]string, error) {
		if err := m.refreshIf(a.Refresh); err != nil {
			return nil, err
		}
		m.options.DistUpgrade = a.DistUpgrade
		return m.Upgrades(nil)
	})
}
