package synced

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/atomicfile"
	"brine/internal/fileserver"
)

// Apply brings the copy and its index up to date. Only the minion's user can read them.
func (p *Plan) Apply(files *fileserver.View) error {
	if len(p.wanted)+len(p.stale) == 0 {
		return nil
	}
	lock, err := p.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	for _, name := range p.stale {
		if err := p.remove(name); err != nil {
			return err
		}
	}
	for _, name := range p.differ {
		if err := p.write(files, name); err != nil {
			return err
		}
	}
	return p.index()
}

// lock keeps other jobs and programs from syncing this kind.
func (p *Plan) lock() (*os.File, error) {
	if err := os.MkdirAll(p.folder, 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(p.folder)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// remove also removes the folders that become empty, which Python would take for packages.
func (p *Plan) remove(name string) error {
	if err := os.Remove(filepath.Join(p.folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(name); dir != "." && os.Remove(filepath.Join(p.folder, dir)) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

func (p *Plan) write(files *fileserver.View, name string) error {
	path := filepath.Join(p.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	content, err := files.Open(p.wanted[name])
	if err != nil {
		return err
	}
	defer content.Close()
	mode := fs.FileMode(0o600)
	if filepath.Ext(name) == "" {
		mode = 0o700
	}
	return atomicfile.Replace(path, content, atomicfile.Options{Mode: &mode})
}

// present lists the copy's files, without the index and those that are being written.
func (p *Plan) present() (names []string, err error) {
	err = fs.WalkDir(os.DirFS(p.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return names, err
}

// index describes what is on the disk, so it also mends a sync that was cut short.
func (p *Plan) index() error {
	names, err := p.present()
	if err != nil {
		return err
	}
	path := filepath.Join(p.folder, indexName)
	if names == nil {
		return os.RemoveAll(path)
	}
	files := make([]File, len(names))
	for i, name := range names {
		content, err := os.ReadFile(filepath.Join(p.folder, name))
		if err != nil {
			return err
		}
		files[i] = describe(name, content)
	}
	index, err := json.Marshal(files)
	if old, _ := os.ReadFile(path); err != nil || bytes.Equal(old, index) {
		return err
	}
	return atomicfile.Write(path, index, 0o600)
}
