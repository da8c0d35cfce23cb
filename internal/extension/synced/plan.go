package synced

import (
	"crypto/sha256"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/config"
	"brine/internal/fileserver"
)

// Plan is how the copy of one kind differs from the state tree.
type Plan struct {
	Kind Kind
	// Changed names the new and the edited files as Salt does, such as "modules.rack".
	Changed []string

	folder string
	wanted map[string]fileserver.File // by the path below folder
	differ []string
	stale  []string
}

// Differs says whether Apply would change any code.
func (p *Plan) Differs() bool { return len(p.differ)+len(p.stale) > 0 }

// Tree is where code comes from.
type Tree struct {
	Files *fileserver.View
	Envs  []string // of two files with one path, that of the later environment holds
}

// Prefetch finds out in one step which kinds the tree has. A minion
// asks that along with a job's first request, once it knows the question.
func (t Tree) Prefetch(kinds ...Kind) error {
	var refs []fileserver.Ref
	for _, env := range t.Envs {
		for _, kind := range kinds {
			refs = append(refs, fileserver.Ref{Env: env, Path: kind.InTree()})
		}
	}
	return t.Files.Prefetch(refs...)
}

// Code returns the files of a kind that hold code, by their path below its folder.
func (t Tree) Code(kind Kind) (map[string]fileserver.File, error) {
	var refs []fileserver.Ref
	for _, env := range t.Envs {
		folder := fileserver.Ref{Env: env, Path: kind.InTree()}
		if there, err := t.Files.IsFolder(folder); err != nil {
			return nil, err
		} else if !there {
			continue
		}
		listing, err := t.Files.List(folder)
		if err != nil {
			return nil, err
		}
		for _, name := range listing.Files {
			refs = append(refs, fileserver.Ref{Env: env, Path: name})
		}
	}
	if err := t.Files.Prefetch(refs...); err != nil {
		return nil, err
	}
	files := map[string]fileserver.File{}
	for _, ref := range refs {
		file, err := t.Files.Stat(ref)
		if err != nil {
			return nil, err
		}
		if name, below := strings.CutPrefix(ref.Path, kind.InTree()+"/"); below && isCode(name, file) {
			files[name] = file
		}
	}
	return files, nil
}

// isCode asks of a program that its name has no dot, so that a script which only lies there is never run.
func isCode(name string, file fileserver.File) bool {
	isProgram := file.Mode&0o100 != 0 && !strings.ContainsAny(name, "./~#")
	return filepath.IsLocal(name) && (isProgram || path.Ext(name) == ".py" || path.Ext(name) == ".so")
}

// Plan compares the copy with the tree's code, of which it takes the dotted names that allows lets pass.
func (t Tree) Plan(c *config.Config, kind Kind, allows func(name string) bool) (*Plan, error) {
	wanted, err := t.Code(kind)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(wanted, func(name string, _ fileserver.File) bool { return !allows(dotted(name)) })
	p := &Plan{Kind: kind, folder: kind.Folder(c), wanted: wanted}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if content, err := os.ReadFile(filepath.Join(p.folder, name)); err != nil || sha256.Sum256(content) != wanted[name].Hash {
			p.differ, p.Changed = append(p.differ, name), append(p.Changed, string(kind)+"."+dotted(name))
		}
	}
	if c.Bool("clean_dynamic_modules") {
		p.stale, err = p.present()
		p.stale = slices.DeleteFunc(p.stale, func(name string) bool { return wanted[name].Found })
	}
	return p, err
}

func dotted(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "/", ".")
}
