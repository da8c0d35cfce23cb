// Package file has the states for whole files, folders, trees and links. It may
// import states, fileplan, modules and the packages below them.
package file

import (
	"path/filepath"

	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		managed(), serialize(), accumulated(), directory(), recurse(), symlink(), hardlink(),
		absent(), exists(), missing(), touch(), decode(), tidied(), copyState(), rename(),
	}
}

type nameArgs struct {
	Name file.Path `arg:"name,required" doc:"The absolute path."`
}

// name returns the path as it was written, for comments and changes.
func (a nameArgs) name() string { return string(a.Name) }

// planParents plans the missing folders above path if they may be made, and else returns the error lacking.
func planParents(plan *fileplan.Plan, path string, makeDirs bool, perms fileplan.Perms, lacking error) error {
	if plan.HasParent(path) {
		return nil
	}
	if !makeDirs {
		return lacking
	}
	_, err := plan.Folders(filepath.Dir(path), perms)
	return err
}
