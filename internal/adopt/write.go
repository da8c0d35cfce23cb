package adopt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/pattern"
	"brine/internal/value"
)

// Tree is the base environment of a master.
type Tree struct {
	Root string // the first of its folders, which takes new files
	view *fileserver.View
}

// OpenTree finds the folder for imports.
func OpenTree(ctx context.Context, c *config.Config) (*Tree, error) {
	roots, err := fileserver.NewRoots(c, "file_roots")
	if err != nil {
		return nil, err
	}
	folders := slices.DeleteFunc(value.Strs(value.Listed(c.Map("file_roots").At("base"))), pattern.IsGlob)
	if len(folders) == 0 {
		return nil, errors.New("file_roots has no folder for the environment base, into which an import writes")
	}
	return &Tree{folders[0], fileserver.NewView(ctx, roots)}, nil
}

// Write adds all of a draft's files, or none. It neither replaces a file nor hides one of another root.
func (t *Tree) Write(d *Draft) error {
	for _, file := range append([]File{{Path: d.from.stem() + "/init.sls"}}, d.Files...) {
		if _, err := t.view.Stat(fileserver.Ref{Env: "base", Path: file.Path}); err == nil {
			return fmt.Errorf("the tree has %s already, and an import overwrites nothing; choose another SLS with --into", file.Path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.MkdirAll(t.Root, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(t.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	w := writer{root: root}
	for _, file := range d.Files {
		if err := w.create(file); err != nil {
			return errors.Join(fmt.Errorf("nothing was imported into %s: %w", t.Root, err), w.undo())
		}
	}
	return nil
}

type writer struct {
	root *os.Root
	made []string
}

func (w *writer) folder(name string) error {
	if _, err := w.root.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := w.folder(path.Dir(name))
	if err == nil {
		err = w.root.Mkdir(name, 0o755)
	}
	if err == nil {
		w.made = append(w.made, name)
	}
	return err
}

func (w *writer) create(file File) error {
	if err := w.folder(path.Dir(file.Path)); err != nil {
		return err
	}
	f, err := w.root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	w.made = append(w.made, file.Path)
	_, err = f.Write(file.Content)
	return errors.Join(err, f.Close())
}

func (w *writer) undo() (err error) {
	for _, name := range slices.Backward(w.made) {
		err = errors.Join(err, w.root.Remove(name))
	}
	return err
}
