// Package subject says which things on a host a state is about, without running
// it. It may import compile, states, modules and the packages below them.
package subject

import (
	"path/filepath"

	"brine/internal/highstate/compile"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
)

// Thing is a file, folder, package, user, group or database.
type Thing struct {
	Kind states.Kind
	Name string
}

func (t Thing) String() string {
	if t.Kind == states.Path {
		return t.Name
	}
	return "the " + string(t.Kind) + " " + t.Name
}

// Of returns the things that a state keeps or removes, or none if they are of another kind.
func Of(c *compile.Chunk) []Thing {
	switch c.Module {
	case "file", "archive", "virtualenv":
		return path(c.Name)
	case "git":
		return path(value.Str(c.Args.At("target")))
	case "pkg":
		return packages(c)
	case "user":
		return []Thing{{states.User, c.Name}}
	case "group":
		return []Thing{{states.Group, c.Name}}
	case "mysql_database":
		return []Thing{{states.MySQLDatabase, c.Name}}
	case "postgres_database":
		return []Thing{{states.PostgresDatabase, c.Name}}
	}
	return nil
}

func path(name string) []Thing {
	if name = file.ExpandUser(name); !filepath.IsAbs(name) {
		return nil
	}
	return []Thing{{states.Path, filepath.Clean(name)}}
}

func packages(c *compile.Chunk) (things []Thing) {
	if !c.Args.Has("pkgs") && !c.Args.Has("sources") {
		return []Thing{{states.Package, c.Name}}
	}
	for _, key := range []string{"pkgs", "sources"} {
		for _, item := range value.Listed(c.Args.At(key)) {
			names := []string{value.Str(item)}
			if versions, isMap := item.(*value.Map); isMap {
				names = versions.Names()
			}
			for _, name := range names {
				things = append(things, Thing{states.Package, name})
			}
		}
	}
	return things
}
