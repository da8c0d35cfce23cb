package ssh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// place is where a File's path leads. Its folder is held open, so that nobody can swap it.
type place struct {
	dir  *os.Root
	name string
	info fs.FileInfo // nil if no file is there
}

// walk follows a path one name at a time. A link that a user other than root
// made is followed only to what that user owns.
type walk struct {
	File
	place
	rest       []string
	linkOwners []uint32
}

const maxLinks = 40

func (f File) locate(makeFolders bool) (*place, error) {
	w := &walk{File: f}
	err := w.restart(f.Path)
	for err == nil && len(w.rest) > 0 {
		err = w.step(makeFolders)
	}
	if err == nil {
		err = w.checkEnd()
	}
	if err != nil && w.dir != nil {
		w.dir.Close()
	}
	return &w.place, err
}

func (w *walk) restart(path string) error {
	w.rest = slices.Concat(strings.Split(strings.TrimPrefix(filepath.Clean(path), "/"), "/"), w.rest)
	root, err := os.OpenRoot("/")
	if err == nil {
		w.enter(root)
	}
	return err
}

func (w *walk) enter(dir *os.Root) {
	if w.dir != nil {
		w.dir.Close()
	}
	w.dir = dir
}

func (w *walk) step(makeFolders bool) (err error) {
	w.name, w.rest = w.rest[0], w.rest[1:]
	w.info, err = w.dir.Lstat(w.name)
	last, missing := len(w.rest) == 0, errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && last:
		return nil
	case missing && makeFolders:
		return w.makeFolder()
	case err != nil:
		return fmt.Errorf("%s: %w", w.Path, err)
	case w.info.Mode()&fs.ModeSymlink != 0:
		return w.follow()
	case last:
		return nil
	}
	return w.descend()
}

func (w *walk) follow() error {
	target, err := w.dir.Readlink(w.name)
	if err != nil {
		return err
	}
	if again, err := w.dir.Lstat(w.name); err != nil || !os.SameFile(again, w.info) {
		return replaced(w.Path)
	}
	if w.linkOwners = append(w.linkOwners, ownerOf(w.info)); len(w.linkOwners) > maxLinks {
		return fmt.Errorf("%s: %w", w.Path, syscall.ELOOP)
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(w.dir.Name(), target)
	}
	return w.restart(target)
}

func (w *walk) descend() error {
	// The "/." makes the system refuse a pipe, which would block.
	below, err := w.dir.OpenRoot(w.name + "/.")
	if err != nil {
		return fmt.Errorf("%s: %w", w.Path, err)
	}
	w.enter(below)
	if opened, err := below.Stat("."); err != nil || !os.SameFile(opened, w.info) {
		return replaced(w.Path)
	}
	return nil
}

// makeFolder gives the owner the folder that holds the file, and any other in their home.
func (w *walk) makeFolder() (err error) {
	if err := w.checkOwner(nil); err != nil {
		return err
	}
	_, mode := w.Modes()
	owned := w.Owner != nil && (len(w.rest) == 1 || w.InHome())
	if !owned {
		mode = 0o755
	}
	if err := w.dir.Mkdir(w.name, mode); err != nil {
		return err
	}
	if w.info, err = w.dir.Lstat(w.name); err != nil {
		return err
	}
	if err := w.descend(); err != nil || !owned {
		return err
	}
	return w.dir.Chown(".", w.Owner.UID, w.Owner.GID)
}

func (w *walk) checkEnd() error {
	if w.info == nil {
		return w.checkOwner(nil)
	}
	if !w.info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", w.Path)
	}
	// A hard link does not tell who made it, but the folder's owner could have.
	if folder, err := w.dir.Stat("."); err == nil && w.info.Sys().(*syscall.Stat_t).Nlink > 1 {
		w.linkOwners = append(w.linkOwners, ownerOf(folder))
	}
	return w.checkOwner(w.info)
}

// checkOwner makes sure that whoever made the links owns where they led: a file, or for nil the folder.
func (w *walk) checkOwner(reached fs.FileInfo) (err error) {
	if reached == nil {
		if reached, err = w.dir.Stat("."); err != nil {
			return err
		}
	}
	for _, owner := range w.linkOwners {
		if owner != 0 && owner != ownerOf(reached) {
			return fmt.Errorf("%s leads through a link of uid %d to %s, which that user does not own; remove the link", w.Path, owner, filepath.Join(w.dir.Name(), w.name))
		}
	}
	return nil
}

func ownerOf(info fs.FileInfo) uint32 { return info.Sys().(*syscall.Stat_t).Uid }

func replaced(path string) error {
	return fmt.Errorf("%s was replaced while it was being opened", path)
}
