package file

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// keepSet holds the paths that cleaning a folder spares: true for one that is spared with all below it.
type keepSet map[string]bool

// add spares a path and the folders above it.
func (k keepSet) add(path string) {
	for _, known := k[path]; !known; _, known = k[path] {
		k[path], path = false, filepath.Dir(path)
	}
}

// addRequired spares what the file states that c requires manage in the folder top.
func (k keepSet) addRequired(c *states.Context, plan *fileplan.Plan, top string) error {
	for _, required := range c.Required() {
		path := file.ExpandUser(value.Str(required.Args.At("name")))
		if !strings.HasPrefix(required.Function, "file.") || !filepath.IsAbs(path) {
			continue
		}
		// Compare real places, since the two states may reach the folder through different links.
		path = filepath.Join(file.RealPath(filepath.Dir(filepath.Clean(path))), filepath.Base(path))
		if entry, err := plan.Stat(path); err == nil && entry.Path == top {
			path = top
		}
		k.add(path)
		if required.Function == "file.recurse" {
			if err := k.addTreeOf(c, required, path); err != nil {
				return err
			}
		} else if path != top || requiresDirectly(c.Declaration, required) {
			k[path] = true
		}
	}
	return nil
}

func (k keepSet) addTreeOf(c *states.Context, recursion states.Declaration, top string) error {
	var a selectionArgs
	collect := function.Declare(function.Info{Name: recursion.Function}, func(_ struct{}, bound selectionArgs) (bool, error) {
		a = bound
		return true, nil
	})
	if _, err := collect.Call(struct{}{}, function.Args{Keywords: recursion.Args, Warn: func(error) {}}); err != nil {
		return err
	}
	tree, err := a.list(c)
	k.addSelection(top, tree)
	return err
}

func (k keepSet) addSelection(top string, tree selection) {
	for _, rel := range slices.Concat(tree.files, tree.folders, tree.links) {
		k.add(filepath.Join(top, rel))
	}
}

// requiresDirectly tells a requisite of a state from one of its requisites' requisites.
// The latter often is the state that makes the very folder, and must not spare all in it.
func requiresDirectly(state, required states.Declaration) bool {
	names := func(requisites value.Value, other states.Declaration) bool {
		return slices.ContainsFunc(value.Listed(requisites), func(requisite value.Value) bool {
			if byModule, ok := requisite.(*value.Map); ok {
				requisite = byModule.At("file")
			}
			return value.Str(requisite) == other.ID || value.Equal(requisite, other.Args.At("name"))
		})
	}
	return names(state.Args.At("require"), required) || names(required.Args.At("require_in"), state)
}

// strays returns the highest entries below top that are not spared, neither by k nor by holding a path that matches exclude.
func (k keepSet) strays(plan *fileplan.Plan, top string, exclude []string) ([]fileplan.Entry, error) {
	if k[top] {
		return nil, nil
	}
	k.add(top)
	var unknown []fileplan.Entry
	err := plan.Walk(fileplan.Entry{Path: top}, func(entry fileplan.Entry, node file.Node) error {
		whole, spared := k[entry.Path]
		if whole {
			return fs.SkipDir
		}
		removable, err := file.Filter{Exclude: exclude}.Admits(node.Rel)
		if !removable {
			k.add(entry.Path)
		} else if !spared {
			unknown = append(unknown, entry)
		}
		return err
	})
	return slices.DeleteFunc(unknown, func(entry fileplan.Entry) bool {
		_, spared := k[entry.Path]
		_, parentStays := k[filepath.Dir(entry.Path)]
		return spared || !parentStays
	}), err
}

// planClean plans to remove the strays of the folder name, which really is at top, and returns their paths.
func (k keepSet) planClean(c *states.Context, plan *fileplan.Plan, name, top string, exclude []string) (removed []string, err error) {
	if err := k.addRequired(c, plan, top); err != nil {
		return nil, err
	}
	strays, err := k.strays(plan, top, exclude)
	for _, stray := range strays {
		path := filepath.Join(name, strings.TrimPrefix(stray.Path, top))
		plan.Remove(stray)
		plan.ReportItem("removed", path)
		removed = append(removed, path)
	}
	return removed, err
}
