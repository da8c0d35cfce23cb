package pkg

import (
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Offer is what the package manager could install under one name.
type Offer struct {
	Candidate string // the version that it would choose; "" for a virtual or unknown package
	Versions  []string
}

// Offers looks up packages in the lists as they are.
func (m *Manager) Offers(names []string) (map[string]Offer, error) {
	if err := checkNames(names...); err != nil || len(names) == 0 {
		return nil, err
	}
	return m.backend.offers(names)
}

// Newer returns the candidate of each package that is missing or older than that.
func (m *Manager) Newer(names []string) (map[string]string, error) {
	database, err := m.Database()
	if err != nil {
		return nil, err
	}
	offers, err := m.Offers(names)
	newer := map[string]string{}
	for _, name := range names {
		plain := m.backend.normalize(name)
		candidate := offers[plain].Candidate
		reaches := func(version string) bool { return m.backend.order()(version, candidate) >= 0 }
		if candidate != "" && !slices.ContainsFunc(database.Versions(plain, Installed), reaches) {
			newer[name] = candidate
		}
	}
	return newer, err
}

type offerArgs struct {
	Names   []string `arg:"names,variadic" doc:"The packages."`
	Refresh bool     `arg:"refresh" default:"True" doc:"Fetch the lists first."`
	Options
}

type latestVersionArgs struct {
	offerArgs
	ShowInstalled bool `arg:"show_installed" doc:"Give the version even if it is installed."`
}

func latestVersionFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.latest_version", Aliases: []string{"pkg.available_version"}, Example: "nginx refresh=False",
		Doc: "Returns the version that an install or upgrade would bring, or '' if there is none. For several names it returns a map.",
	}, func(m *Manager, a latestVersionArgs) (value.Value, error) {
		versions, err := m.latestVersions(a)
		return loneOrAll(versions), err
	})
}

func (m *Manager) latestVersions(a latestVersionArgs) (*value.Map, error) {
	if err := m.refreshIf(a.Refresh && len(a.Names) > 0); err != nil {
		return nil, err
	}
	versions := value.NewMap(len(a.Names))
	if a.ShowInstalled {
		offers, err := m.Offers(a.Names)
		for _, name := range a.Names {
			versions.Set(name, value.String(offers[m.backend.normalize(name)].Candidate))
		}
		return versions, err
	}
	newer, err := m.Newer(a.Names)
	for _, name := range a.Names {
		versions.Set(name, value.String(newer[name]))
	}
	return versions, err
}

func upgradeAvailableFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.upgrade_available", Doc: "Says whether an install or upgrade would bring a newer version of a package.", Example: "nginx",
	}, func(m *Manager, a offerArgs) (bool, error) {
		versions, err := m.latestVersions(latestVersionArgs{offerArgs: a})
		return slices.ContainsFunc(a.Names, func(name string) bool { return value.Truth(versions.At(name)) }), err
	})
}

type listRepoPkgsArgs struct {
	Names []string `arg:"names,variadic" doc:"The packages, which may have wildcards. The default is all."`
	Options
}

func listRepoPkgsFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.list_repo_pkgs", Example: "'nginx*'", Effect: function.Reads, Lacks: []string{"byrepo"},
		Doc: "Returns the versions on offer of each package, the newest first.",
	}, func(m *Manager, a listRepoPkgsArgs) (map[string][]string, error) {
		if len(a.Names) == 0 {
			a.Names = []string{"*"}
		}
		offers, err := m.Offers(a.Names)
		versions := map[string][]string{}
		for name, offer := range offers {
			if len(offer.Versions) > 0 {
				slices.SortFunc(offer.Versions, func(a, b string) int { return m.backend.order()(b, a) })
				versions[name] = slices.Compact(offer.Versions)
			}
		}
		return versions, err
	})
}
