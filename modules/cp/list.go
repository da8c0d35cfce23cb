package cp

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/top"
	"brine/modules"
	"brine/modules/fetch"
	"brine/modules/file"
)

type listArgs struct {
	fetch.EnvArgs
	Prefix string `arg:"prefix" doc:"List only the paths that start with this text."`
}

// list returns the part of the tree that the prefix selects.
func (a listArgs) list(h *modules.Host) (fileserver.Listing, error) {
	prefix := strings.Trim(a.Prefix, "/")
	folder, _ := path.Split(prefix)
	all, err := h.Files.List(fileserver.Ref{Env: a.On(h).Saltenv, Path: folder})
	unwanted := func(name string) bool { return !strings.HasPrefix(name, prefix) }
	selected := fileserver.Listing{
		Files:   slices.DeleteFunc(slices.Clone(all.Files), unwanted),
		Folders: slices.DeleteFunc(slices.Clone(all.Folders), unwanted),
		Links:   maps.Clone(all.Links),
	}
	maps.DeleteFunc(selected.Links, func(name, _ string) bool { return unwanted(name) })
	return selected, err
}

func listMaster() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.list_master", Effect: function.Pure, Doc: "List the files of the state tree.", Example: "prefix=nginx",
	}, func(h *modules.Host, a listArgs) ([]string, error) {
		listing, err := a.list(h)
		return listing.Files, err
	})
}

func listMasterDirs() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.list_master_dirs", Effect: function.Pure, Doc: "List the folders of the state tree.", Example: "prefix=nginx",
	}, func(h *modules.Host, a listArgs) ([]string, error) {
		listing, err := a.list(h)
		return listing.Folders, err
	})
}

func listMasterSymlinks() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.list_master_symlinks", Effect: function.Pure, Doc: "Return the links of the state tree, with their targets.", Example: "prefix=nginx",
	}, func(h *modules.Host, a listArgs) (map[string]string, error) {
		listing, err := a.list(h)
		return listing.Links, err
	})
}

func listStates() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.list_states", Effect: function.Pure, Doc: "List the SLS files of the state tree, by their dotted names.",
	}, func(h *modules.Host, a fetch.EnvArgs) ([]string, error) {
		return top.Names(h.Files, a.On(h).Saltenv)
	})
}

func envs() *modules.Func {
	return modules.Declare(function.Info{
		Name: "cp.envs", Effect: function.Pure, Doc: "List the environments of the state tree.",
	}, func(h *modules.Host, _ modules.NoArgs) ([]string, error) { return h.Files.Envs() })
}

// A tree is what lies below a folder of the state tree.
type tree struct {
	fileserver.Ref
	files, emptyFolders []fileserver.Ref
}

func readTree(h *modules.Host, location string, filter file.Filter) (tree, error) {
	folder, ok := fileserver.ParseURL(location, h.Saltenv)
	if !ok {
		return tree{}, fmt.Errorf("Unsupported path: %s is not a salt:// URL", fetch.Redact(location))
	}
	folder.Path = path.Clean("/" + folder.Path)[1:]
	listing, err := h.Files.List(folder)
	if err != nil {
		return tree{}, err
	}
	t, occupied := tree{Ref: folder}, map[string]bool{folder.Path: true}
	for _, name := range slices.Concat(listing.Files, listing.Folders) {
		occupied[path.Dir(name)] = true
	}
	for _, name := range listing.Folders {
		if !occupied[name] && filepath.IsLocal(name) {
			t.emptyFolders = append(t.emptyFolders, fileserver.Ref{Env: t.Env, Path: name})
		}
	}
	for _, name := range listing.Files {
		admitted, err := filter.Admits(name)
		if err != nil {
			return tree{}, err
		}
		if admitted && filepath.IsLocal(name) {
			t.files = append(t.files, fileserver.Ref{Env: t.Env, Path: name})
		}
	}
	return t, h.Files.Prefetch(t.files...)
}

func urlOf(ref fileserver.Ref) string { return ref.String() + "?saltenv=" + ref.Env }
