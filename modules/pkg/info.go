package pkg

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
)

type ownerArgs struct {
	Paths []string `arg:"paths,variadic" doc:"The files."`
}

func ownerFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.owner", Example: "/usr/sbin/nginx", Effect: function.Reads,
		Doc: "Returns the package that a file belongs to, or ''. For several files it returns a map.",
	}, func(m *Manager, a ownerArgs) (value.Value, error) {
		owners := value.NewMap(len(a.Paths))
		for _, path := range a.Paths {
			owner, err := m.backend.owner(filepath.Clean(path))
			if err != nil {
				return nil, err
			}
			owners.Set(path, value.String(owner))
		}
		return loneOrAll(owners), nil
	})
}

// installed returns every version of these packages, or else of all, and the names of those that are not installed.
func (m *Manager) installed(database *Database, names []string) (found []Package, missing []string) {
	if len(names) == 0 {
		names = database.Names(Installed)
	}
	for _, name := range database.expand(names) {
		if name = m.backend.normalize(name); database.Version(name) == "" {
			missing = append(missing, name)
		} else {
			found = append(found, database.packages[name]...)
		}
	}
	return found, missing
}

type namesArgs struct {
	Names []string `arg:"packages,variadic" doc:"The packages, which may have wildcards. The default is all."`
}

func fileDictFunc() *modules.Func {
	return inspecting(function.Info{
		Name: "pkg.file_dict", Doc: "Lists the files of each of these packages.", Example: "nginx",
	}, func(m *Manager, database *Database, a namesArgs) (*value.Map, error) {
		files, faults, err := m.filesOf(database, a.Names)
		return value.MapOf("errors", faults, "packages", files), err
	})
}

func fileListFunc() *modules.Func {
	return inspecting(function.Info{
		Name: "pkg.file_list", Doc: "Lists the files of these packages together.", Example: "nginx",
	}, func(m *Manager, database *Database, a namesArgs) (*value.Map, error) {
		files, faults, err := m.filesOf(database, a.Names)
		all := slices.Concat(slices.Collect(maps.Values(files))...)
		slices.Sort(all)
		return value.MapOf("errors", faults, "files", slices.Compact(all)), err
	})
}

func (m *Manager) filesOf(database *Database, names []string) (files map[string][]string, faults []string, err error) {
	found, missing := m.installed(database, names)
	for _, name := range missing {
		faults = append(faults, "package "+name+" is not installed")
	}
	files = map[string][]string{}
	for _, p := range found {
		more, err := m.backend.files(p)
		if err != nil {
			return nil, nil, err
		}
		files[p.Name] = append(files[p.Name], more...)
	}
	return files, faults, nil
}

type infoArgs struct {
	namesArgs
	FailHard    bool      `arg:"failhard" default:"True" doc:"Fail if a package is not installed."`
	Attr        cmd.Items `arg:"attr" doc:"The only attributes to return."`
	AllVersions bool      `arg:"all_versions" doc:"Give each package a list, with all its installed versions."`
}

func infoInstalledFunc() *modules.Func {
	return inspecting(function.Info{
		Name: "pkg.info_installed", Doc: "Describes installed packages.", Example: "nginx attr=version,install_date",
	}, func(m *Manager, database *Database, a infoArgs) (*value.Map, error) {
		found, missing := m.installed(database, a.Names)
		if a.FailHard && len(missing) > 0 {
			return nil, fmt.Errorf("the package %s is not installed", missing[0])
		}
		all := value.NewMap(len(found))
		for _, p := range found {
			info, err := m.backend.describe(p)
			if err != nil {
				return nil, err
			}
			for _, key := range info.Names() {
				if info.At(key) == value.String("") || len(a.Attr) > 0 && !slices.Contains(a.Attr, key) {
					info.Delete(key)
				}
			}
			if a.AllVersions {
				all.Set(p.Name, value.NewList(append(value.Listed(all.At(p.Name)), info)...))
			} else {
				all.Set(p.Name, info)
			}
		}
		return all, nil
	})
}

func setDate(info *value.Map, key string, date time.Time) {
	info.Set(key, value.String(date.UTC().Format(time.RFC3339)))
	info.Set(key+"_time_t", value.Int(date.Unix()))
}
