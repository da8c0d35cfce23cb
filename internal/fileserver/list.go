package fileserver

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// List implements Source.
func (r *Roots) List(_ context.Context, folder Ref) (Listing, error) {
	listing := Listing{Links: map[string]string{}}
	name, ok := Local(folder.Path)
	if !ok {
		return listing, nil
	}
	for _, root := range r.rootsOf(folder.Env) {
		w := walk{roots: r, root: root, listing: &listing}
		if err := w.folder(name, nil); err != nil {
			return Listing{}, err
		}
	}
	return listing.sorted(), nil
}

type walk struct {
	roots   *Roots
	root    string
	listing *Listing
}

// folder adds a folder and all below it. Its ancestors stop a link that leads back up.
func (w walk) folder(name string, ancestors []fs.FileInfo) error {
	full := filepath.Join(w.root, name)
	info, err := os.Stat(full)
	if isAbsent(err) {
		return nil
	}
	if err != nil || !info.IsDir() || name != "." && !w.roots.allows(w.root, name) {
		return err
	}
	if slices.ContainsFunc(ancestors, func(above fs.FileInfo) bool { return os.SameFile(above, info) }) {
		return nil
	}
	if name != "." {
		w.listing.Folders = append(w.listing.Folders, name)
	}
	entries, err := os.ReadDir(full)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = w.entry(path.Join(name, entries[i].Name()), entries[i].Type(), append(ancestors, info))
	}
	return err
}

func (w walk) entry(name string, kind fs.FileMode, ancestors []fs.FileInfo) error {
	if w.roots.ignores(name) {
		return nil
	}
	if kind == fs.ModeSymlink {
		if !w.roots.allows(w.root, name) {
			return nil
		}
		full := filepath.Join(w.root, name)
		target, err := os.Readlink(full)
		if _, shadowed := w.listing.Links[name]; err == nil && !shadowed {
			w.listing.Links[name] = target
		}
		if info, err := os.Stat(full); err == nil {
			kind = info.Mode().Type()
		}
	}
	if kind.IsDir() {
		return w.folder(name, ancestors)
	}
	if kind.IsRegular() {
		w.listing.Files = append(w.listing.Files, name)
	}
	return nil
}
