package pkg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// item is a package as the package manager is asked for it.
type item struct {
	name, version string // version "" leaves the choice to it
	path          string // of its file, if it is not from a repository
	present       bool   // this very version is installed
	downgrade     bool
}

// InstallArgs are the parameters that pkg.install and the states built on it share.
type InstallArgs struct {
	Selection
	Sources   List   `arg:"sources" doc:"Package files, each as NAME: URL or path."`
	Reinstall bool   `arg:"reinstall" doc:"Install packages again even if they are there."`
	Debconf   string `arg:"debconf" doc:"apt: the URL or path of answers for debconf, which are set first."`
}

type installArgs struct {
	InstallArgs
	Refresh      bool   `arg:"refresh" doc:"Fetch the lists first."`
	DownloadOnly bool   `arg:"downloadonly" alias:"download_only" doc:"Only put the packages in the package manager's cache."`
	Saltenv      string `arg:"saltenv" doc:"The environment of salt:// sources."`
	Options
}

func installFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.install", Example: `pkgs='[nginx, {redis: "7.*"}]'`, Lacks: []string{"diff_attr", "advisory_ids"},
		Doc: "Installs or upgrades packages, and returns the old and new version of each that changed.",
	}, func(m *Manager, a installArgs) (*value.Map, error) {
		host := *m.h
		host.Saltenv = cmp.Or(a.Saltenv, host.Saltenv)
		m.h, m.options.downloadOnly = &host, a.DownloadOnly
		targets, err := m.Targets(a.Selection, a.Sources)
		if err == nil {
			err = m.refreshIf(a.Refresh)
		}
		if err != nil {
			return nil, err
		}
		return m.Install(targets, a.Reinstall, a.Debconf)
	})
}

// Install installs targets, after it has set the answers in the file debconf, if
// that is named. With an error too, it returns the changes that it made.
func (m *Manager) Install(targets []Target, reinstall bool, debconf string) (*value.Map, error) {
	m = m.with(func(o *Options) { o.reinstall = reinstall })
	var items []item
	result, err := m.transact(func(before *Database) (err error) {
		if m.options.OnlyUpgrade {
			targets = slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return before.Version(t.Name) == "" })
		}
		held := slices.DeleteFunc(NamesOf(targets), func(name string) bool { return !before.Held(name) })
		return m.withoutHolds(held, func() error {
			if items, err = m.resolve(targets, before); err != nil || len(items) == 0 {
				return err
			}
			if err := m.preseedFrom(debconf); err != nil {
				return err
			}
			return m.backend.install(items)
		})
	})
	changes := result.Of(Installed)
	if err != nil {
		return changes, fmt.Errorf("Problem encountered installing package(s): %w", err)
	}
	for _, each := range items {
		if reinstall && each.present && !changes.Has(each.name) {
			changes.Set(each.name, OldAndNew(result.Before.Version(each.name), result.After.Version(each.name)))
		}
	}
	return changes, nil
}

// withoutHolds lifts holds for a step, and puts them back whatever comes of it.
func (m *Manager) withoutHolds(held []string, step func() error) error {
	if len(held) == 0 {
		return step()
	}
	if !m.updatesHolds() {
		return fmt.Errorf("these packages are being held: %s; set update_holds: True to change them nonetheless", strings.Join(held, ", "))
	}
	if err := m.backend.setHeld(held, false); err != nil {
		return err
	}
	return errors.Join(step(), m.backend.setHeld(held, true))
}

func (m *Manager) preseedFrom(location string) error {
	if location == "" || m.Family != Apt {
		return nil
	}
	file, err := fetch.Get(m.h, location)
	if err != nil {
		return err
	}
	selections, err := file.Text()
	if err != nil {
		return err
	}
	return Preseed(m.h, selections)
}

// resolve gives each target that has conditions the newest version on offer that meets them.
func (m *Manager) resolve(targets []Target, database *Database) ([]item, error) {
	offers, err := m.Offers(NamesOf(slices.DeleteFunc(slices.Clone(targets), Target.leavesChoice)))
	if err != nil {
		return nil, err
	}
	items := make([]item, len(targets))
	for i, t := range targets {
		next := item{name: t.Name}
		if t.Source != "" {
			if next, err = m.fetchPackage(t); err != nil {
				return nil, err
			}
		} else if !t.leavesChoice() {
			offered := offers[m.backend.normalize(t.Name)].Versions
			matching := t.Constraint.Matching(offered, m.Rules())
			if len(matching) == 0 {
				return nil, fmt.Errorf("No version matching '%s' could be found (available: %s)", t, cmp.Or(strings.Join(offered, ", "), "None"))
			}
			next.version = matching[len(matching)-1]
		}
		if installed := database.Versions(next.name, Installed); len(installed) > 0 {
			next.present = next.version == "" || slices.Contains(installed, next.version)
			next.downgrade = !next.present && m.backend.order()(next.version, installed[0]) < 0
		}
		items[i] = next
	}
	return items, nil
}

func (t Target) leavesChoice() bool { return t.Version == "" || t.Version == Latest }

// SourceVersion returns the version in the file of a target.
func (m *Manager) SourceVersion(t Target) (string, error) {
	file, err := m.fetchPackage(t)
	return file.version, err
}

func (m *Manager) fetchPackage(t Target) (item, error) {
	file, err := fetch.Request{Args: fetch.Args{Source: fetch.Sources{{URL: t.Source}}, KeepSource: true, VerifySSL: m.options.VerifySSL}, Fresh: true}.Resolve(m.h)
	if err != nil {
		return item{}, err
	}
	path, err := file.Path()
	if err != nil {
		return item{}, err
	}
	found, err := m.backend.inspect(path)
	if err != nil {
		return item{}, fmt.Errorf("%s is not a package: %w", file.URL, err)
	}
	found.path = path
	return found, nil
}
