package file

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/safepath"
	"brine/modules"
)

func stagingName() string { return ".brine-" + rand.Text()[:12] }

// SymlinkIn puts a link in the place of an entry of dir at one stroke, so that the name is never missing.
func SymlinkIn(dir *os.Root, name, target string, perms Perms) error {
	staged := stagingName()
	err := dir.Symlink(target, staged)
	if err != nil {
		return err
	}
	if err = perms.SetIn(dir, staged); err == nil {
		err = dir.Rename(staged, name)
	}
	if err != nil {
		return errors.Join(err, dir.Remove(staged))
	}
	return nil
}

// Hardlink makes path another name of the file target at one stroke.
func Hardlink(target, path string) error {
	staged := filepath.Join(filepath.Dir(path), stagingName())
	if err := linkSafely(target, staged); err != nil {
		return fmt.Errorf("Could not create '%s': %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	// Renaming leaves it if both are one file already.
	return errors.Join(Rename(staged, path), RemoveAll(staged))
}

func linkSafely(target, path string) error {
	return betweenFolders("link", target, path, func(targetFD int, targetName string, fd int, name string) error {
		return unix.Linkat(targetFD, targetName, fd, name, 0)
	})
}

type linkArgs struct {
	Target string `arg:"src,required" doc:"What the link leads to."`
	Path   Path   `arg:"path,required" doc:"The link."`
}

func link() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.link", Doc: "Make a hard link.", Example: "/srv/data /srv/data.link",
	}, func(_ *modules.Host, a linkArgs) (bool, error) {
		target, err := Path(ExpandUser(a.Target)).Absolute()
		if err != nil {
			return false, err
		}
		return true, linkSafely(target, string(a.Path))
	})
}

type symlinkArgs struct {
	linkArgs
	Force  bool `arg:"force" doc:"Replace a file or link that is there."`
	Atomic bool `arg:"atomic" doc:"The same as force, since a link is always replaced at one stroke."`
}

func symlink() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.symlink", Doc: "Make a symbolic link.", Example: "/srv/releases/2 /srv/current",
	}, func(_ *modules.Host, a symlinkArgs) (bool, error) {
		path, err := a.Path.Absolute()
		if err != nil {
			return false, err
		}
		switch old, err := os.Readlink(path); {
		case err == nil && filepath.Clean(old) == filepath.Clean(a.Target):
			return true, nil
		case a.Force || a.Atomic || IsAbsent(err):
		case err == nil:
			return false, fmt.Errorf("Found existing symlink: %s; force=True replaces it", path)
		default:
			return false, fmt.Errorf("Existing path is not a symlink: %s; force=True replaces it", path)
		}
		return true, safepath.InFolder(path, func(dir *os.Root, name string) error { return SymlinkIn(dir, name, a.Target, Perms{}) })
	})
}

type readlinkArgs struct {
	pathArgs
	Canonicalize bool `arg:"canonicalize" doc:"Follow every link, and give the absolute path."`
}

func readlink() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.readlink", Effect: function.Reads, Doc: "Return the target of a symbolic link.", Example: "/srv/current",
	}, func(_ *modules.Host, a readlinkArgs) (string, error) {
		path, err := a.Path.Absolute()
		if err != nil {
			return "", err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", fmt.Errorf("A valid link was not specified: %s", path)
		}
		if a.Canonicalize {
			return RealPath(path), nil
		}
		return target, nil
	})
}
