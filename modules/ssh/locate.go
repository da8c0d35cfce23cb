package ssh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"brine/internal/safepath"
)

// inPlace calls do with the folder that holds the file, and with what is there: nil if nothing is.
func (f File) inPlace(do func(dir *os.Root, name string, info fs.FileInfo) error) error {
	return safepath.AtDestination(f.Path, func(dir *os.Root, name string) error {
		info, err := dir.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return do(dir, name, nil)
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file", f.Path)
		}
		// A hard link does not tell who made it, but the folder's owner could have.
		if folder, err := dir.Stat("."); err == nil && info.Sys().(*syscall.Stat_t).Nlink > 1 {
			if uid := safepath.Owner(folder); !safepath.Trusted(uid) && uid != safepath.Owner(info) {
				return fmt.Errorf("%s is a hard link in a folder of uid %d to a file that this user does not own; remove the link", f.Path, uid)
			}
		}
		return do(dir, name, info)
	})
}

// makeFolders gives the owner the folder that holds the file, and any other in their home.
func (f File) makeFolders(folder string, holdsFile bool) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := f.makeFolders(filepath.Dir(folder), false); err != nil {
		return err
	}
	return safepath.AtDestination(folder, func(dir *os.Root, name string) error {
		if f.Owner == nil || !holdsFile && !f.InHome() {
			return dir.Mkdir(name, 0o755)
		}
		_, mode := f.Modes()
		if err := dir.Mkdir(name, mode); err != nil {
			return err
		}
		return dir.Lchown(name, f.Owner.UID, f.Owner.GID)
	})
}
