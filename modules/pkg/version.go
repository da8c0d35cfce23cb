package pkg

import (
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/pkg/pkgversion"
)

type listPkgsArgs struct {
	AsList       bool `arg:"versions_as_list" doc:"Give each package's versions as a list."`
	Removed      bool `arg:"removed" doc:"apt: list the removed packages whose configuration files are left."`
	PurgeDesired bool `arg:"purge_desired" doc:"apt: list only the installed packages that are set to be purged."`
}

func listPkgsFunc() *modules.Func {
	return inspecting(function.Info{
		Name: "pkg.list_pkgs", Doc: "Returns the version of each installed package.", Lacks: []string{"attr"},
	}, func(_ *Manager, database *Database, a listPkgsArgs) (*value.Map, error) {
		state := Installed
		if a.Removed {
			state = Leftover
		}
		all := value.NewMap(0)
		for _, name := range database.Names(state) {
			if a.Removed || !a.PurgeDesired || database.ToPurge(name) {
				all.Set(name, versionsValue(database.Versions(name, state), a.AsList))
			}
		}
		return all, nil
	})
}

func versionsValue(versions []string, asList bool) value.Value {
	if asList {
		return value.Of(versions)
	}
	return value.String(strings.Join(versions, ","))
}

type versionArgs struct {
	Names  []string `arg:"names,variadic" doc:"The packages, which may have wildcards."`
	AsList bool     `arg:"versions_as_list" doc:"Give each package's versions as a list."`
}

func versionFunc() *modules.Func {
	return inspecting(function.Info{
		Name: "pkg.version", Example: "nginx",
		Doc: "Returns the installed version of a package, or ''. For several names or a wildcard it returns a map.",
	}, func(m *Manager, database *Database, a versionArgs) (value.Value, error) {
		versions := value.NewMap(len(a.Names))
		for _, name := range database.expand(a.Names) {
			versions.Set(name, versionsValue(database.Versions(m.backend.normalize(name), Installed), a.AsList))
		}
		if len(a.Names) == 0 || slices.ContainsFunc(a.Names, pattern.IsGlob) {
			return versions, nil
		}
		return loneOrAll(versions), nil
	})
}

// expand replaces each name that has wildcards by the installed packages that match it.
func (d *Database) expand(names []string) []string {
	var expanded []string
	for _, name := range names {
		if !pattern.IsGlob(name) {
			expanded = append(expanded, name)
			continue
		}
		expanded = append(expanded, slices.DeleteFunc(d.Names(Installed), func(other string) bool { return !pattern.Match(name, other) })...)
	}
	return expanded
}

type versionCmpArgs struct {
	First       string `arg:"pkg1,required" doc:"A version."`
	Second      string `arg:"pkg2,required" doc:"The version to compare it with."`
	IgnoreEpoch bool   `arg:"ignore_epoch" doc:"Compare them without their epochs."`
}

func versionCmpFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.version_cmp", Example: "1.10-1 1.9-2", Effect: function.Pure,
		Doc: "Returns -1, 0 or 1 as the first version is older than the second, the same, or newer.",
	}, func(m *Manager, a versionCmpArgs) (int, error) {
		if a.IgnoreEpoch {
			a.First, a.Second = pkgversion.WithoutEpoch(a.First), pkgversion.WithoutEpoch(a.Second)
		}
		return m.backend.order()(a.First, a.Second), nil
	})
}

type normalizeNameArgs struct {
	Name string `arg:"name,required" doc:"The name of a package."`
}

func normalizeNameFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.normalize_name", Doc: "Returns a name without its architecture, if that is the host's own.", Example: "zsh:amd64", Effect: function.Pure,
	}, func(m *Manager, a normalizeNameArgs) (string, error) { return m.backend.normalize(a.Name), nil })
}
