package safepath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// OpenFolder is os.OpenRoot, but for the links that Resolve refuses, even if they appear meanwhile.
func OpenFolder(path string) (*os.Root, error) {
	var w walk
	end := w.start(path)
	if w.err != nil {
		return nil, w.err
	}
	if !w.exposed {
		return os.OpenRoot(path)
	}
	wanted, err := statWithoutLinks(end.path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	dir, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !isFile(opened, wanted) {
		dir.Close()
		return nil, Replaced(path)
	}
	return dir, nil
}

func isFile(info fs.FileInfo, wanted unix.Stat_t) bool {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Dev == wanted.Dev && stat.Ino == wanted.Ino
}

// statWithoutLinks goes from handle to handle. O_PATH needs no right to list a folder.
func statWithoutLinks(folder string) (stat unix.Stat_t, err error) {
	const flags = unix.O_PATH | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	fd, err := unix.Open("/", flags, 0)
	for name := range strings.FieldsFuncSeq(folder, func(r rune) bool { return r == '/' }) {
		if err == nil {
			parent := fd
			fd, err = unix.Openat(parent, name, flags, 0)
			unix.Close(parent)
		}
	}
	if err != nil {
		return stat, err
	}
	defer unix.Close(fd)
	return stat, unix.Fstat(fd, &stat)
}

// InFolder calls do with a handle on the folder that holds path, and the name of path in it.
func InFolder(path string, do func(dir *os.Root, name string) error) error {
	folder, name := filepath.Split(strings.TrimRight(path, "/")) // not Clean: only the kernel knows where ".." leads
	switch {
	case name == "" || name == "." || name == "..":
		folder, name = path, "."
	case folder == "":
		folder = "."
	case folder != "/":
		folder = folder[:len(folder)-1]
	}
	dir, err := OpenFolder(folder)
	if err != nil {
		return err
	}
	defer dir.Close()
	return ErrorAt(path, do(dir, name))
}

// ErrorAt puts the whole path in the error of a handle, which has only its last part.
func ErrorAt(path string, err error) error {
	if failed, ok := err.(*fs.PathError); ok && !filepath.IsAbs(failed.Path) { //nolint:errorlint // a wrapped one is not the handle's
		return &fs.PathError{Op: failed.Op, Path: path, Err: failed.Err}
	}
	return err
}

// AtDestination is InFolder for what a link at path leads to, or else for path.
func AtDestination(path string, do func(dir *os.Root, name string) error) error {
	path, err := Follow(path)
	if err != nil {
		return err
	}
	return InFolder(path, do)
}

// OpenFile opens what is at path, as os.OpenFile does, but for the links that Resolve refuses. It never waits for a pipe.
func OpenFile(path string, flag int) (file *os.File, err error) {
	err = AtDestination(path, func(dir *os.Root, name string) error {
		before, err := dir.Lstat(name)
		if err != nil {
			return err
		}
		if file, err = dir.OpenFile(name, flag|unix.O_NONBLOCK, 0); err != nil {
			return err
		}
		if opened, err := file.Stat(); err != nil || !os.SameFile(opened, before) {
			file.Close()
			return Replaced(path)
		}
		return nil
	})
	return file, err
}
