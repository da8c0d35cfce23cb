package fileplan

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"brine/modules/file"
	"brine/states"
)

// HasParent says whether the folder that would hold path is there.
func (p *Plan) HasParent(path string) bool {
	parent, err := p.Stat(filepath.Dir(path))
	return err == nil && parent.IsFolder()
}

// Folders plans to make a folder, and those above it, as far as they are missing. It returns those, the highest first.
func (p *Plan) Folders(path string, perms Perms) ([]string, error) {
	entry, err := p.Stat(path)
	if err != nil || entry.IsFolder() {
		return nil, err
	}
	if entry.Exists {
		return nil, fmt.Errorf("The path %s exists and is not a directory", entry.Path)
	}
	made, err := p.Folders(filepath.Dir(entry.Path), perms)
	if err != nil {
		return nil, err
	}
	after := perms.appliedTo(fresh(entry.Path, fs.ModeDir|fs.ModePerm&^file.Umask(p.c.Host)))
	p.doIn(entry.Path, func(dir *os.Root, name string) error {
		return perms.Numbers().MakeFolderIn(p.c.Host, dir, name)
	}, after.Effect(states.Create))
	return append(made, entry.Path), nil
}

// Remove plans to remove an entry, with all that lies below it. A link is not followed.
func (p *Plan) Remove(e Entry) {
	p.doIn(e.Path, (*os.Root).RemoveAll, removal(e))
}

func removal(e Entry) states.Effect {
	return states.Effect{Action: states.Remove, Kind: states.Path, Name: e.Path}
}

// Symlink plans to put a link in the place of old, at one stroke. A folder there must be removed first.
func (p *Plan) Symlink(old Entry, target string, perms Perms) {
	after := perms.appliedTo(fresh(old.Path, fs.ModeSymlink|fs.ModePerm))
	after.Target = target
	p.doIn(old.Path, func(dir *os.Root, name string) error {
		return file.SymlinkIn(dir, name, target, perms.Numbers())
	}, after.Effect(actionOn(old)))
}

// Hardlink plans to make old another name of the file target, at one stroke.
func (p *Plan) Hardlink(old, target Entry) {
	effect := target.Effect(actionOn(old))
	effect.Name = old.Path
	p.vetParents(target, old)
	p.Do(func() error { return file.Hardlink(target.Path, old.Path) }, effect)
}

// Move plans to give an entry the place of old. A folder there must be removed first.
// The effects leave out what a moved folder holds.
func (p *Plan) Move(e, old Entry, move func(from, to string) error) {
	effect := e.Effect(actionOn(old))
	effect.Name = old.Path
	p.vetParents(e, old)
	p.Do(func() error { return move(e.Path, old.Path) }, removal(e), effect)
}

func (p *Plan) vetParents(entries ...Entry) {
	for _, e := range entries {
		p.Resolve(filepath.Dir(e.Path))
	}
}

func actionOn(old Entry) states.Action {
	if old.Exists {
		return states.Update
	}
	return states.Create
}
