package file

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/safepath"
	"brine/modules"
)

// Move renames a file, link or tree. Across file systems it copies, and removes the original once the copy is whole.
func Move(h *modules.Host, from, to string) error {
	err := Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	staged := filepath.Join(filepath.Dir(to), stagingName())
	if err = copyAll(h, from, staged); err == nil {
		err = Rename(staged, to)
	}
	if err != nil {
		return errors.Join(err, RemoveAll(staged))
	}
	return RemoveAll(from)
}

func rename() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.rename", Doc: "Rename a file or folder within one file system.", Example: "/srv/old /srv/new",
	}, func(_ *modules.Host, a pairArgs) (bool, error) {
		from, err := a.From.Absolute()
		if err != nil {
			return false, err
		}
		return true, Rename(from, string(a.To))
	})
}

type moveArgs struct {
	pairArgs
	RenameOnly bool `arg:"disallow_copy_and_unlink" doc:"Fail rather than copy to another file system."`
}

func move() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.move", Doc: "Move a file or folder, into dst if that is a folder.", Example: "/srv/old /mnt/archive",
	}, func(h *modules.Host, a moveArgs) (verdict, error) {
		from, fromErr := a.From.Absolute()
		to, toErr := a.To.Absolute()
		err := errors.Join(fromErr, toErr)
		if err == nil && a.RenameOnly {
			err = Rename(from, to)
		} else if err == nil {
			err = Move(h, from, inside(to, from))
		}
		return verdict{true, fmt.Sprintf("'%s' moved to '%s'", from, to)}, err
	})
}

// Rename renames within one file system.
func Rename(from, to string) error {
	return betweenFolders("rename", from, to, unix.Renameat)
}

// betweenFolders makes a system call on two paths, through handles on their folders.
func betweenFolders(op, from, to string, call func(fromFD int, fromName string, toFD int, toName string) error) error {
	return withFolderFD(from, func(fromFD int, fromName string) error {
		return withFolderFD(to, func(toFD int, toName string) error {
			if err := call(fromFD, fromName, toFD, toName); err != nil {
				return &os.LinkError{Op: op, Old: from, New: to, Err: err}
			}
			return nil
		})
	})
}

func withFolderFD(path string, do func(fd int, name string) error) error {
	return safepath.InFolder(path, func(dir *os.Root, name string) error {
		folder, err := dir.Open(".")
		if err != nil {
			return err
		}
		defer folder.Close()
		return do(int(folder.Fd()), name)
	})
}
