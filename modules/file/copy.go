package file

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/function"
	"brine/internal/safepath"
	"brine/modules"
)

type pairArgs struct {
	From Path `arg:"src,required" doc:"The absolute path of what is there."`
	To   Path `arg:"dst,required" doc:"Where it goes."`
}

type copyArgs struct {
	pairArgs
	Recurse        bool `arg:"recurse" doc:"Copy a folder, with all that it holds. Links in it stay links."`
	RemoveExisting bool `arg:"remove_existing" doc:"With recurse, first remove what is at dst."`
}

func copyFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.copy", Doc: "Copy a file or a folder, with its owner and mode.", Example: "/etc/motd /root/motd",
	}, func(h *modules.Host, a copyArgs) (bool, error) {
		from, err := a.From.Absolute()
		if err != nil {
			return false, err
		}
		to := string(a.To)
		switch {
		case !exists(from):
			return false, fmt.Errorf("No such file or directory '%s'", from)
		case (isFolder(from) || isFolder(to)) && !a.Recurse:
			return false, errors.New("Cannot copy overwriting a directory without recurse flag set to true!")
		case !isFolder(from):
			to = inside(to, from)
			return true, withFile(from, func(content io.Reader, perms Perms) error {
				return atomicfile.Replace(to, content, perms.orOwn().Options(h))
			})
		case Overlap(RealPath(from), RealPath(to)):
			return false, fmt.Errorf("Could not copy '%s' to '%s': one holds the other", from, to)
		}
		return true, a.copyTree(h, from, to)
	})
}

func (a copyArgs) copyTree(h *modules.Host, from, to string) (err error) {
	if from, err = safepath.Resolve(from); err != nil {
		return err
	}
	if a.RemoveExisting {
		if err := RemoveAll(to); err != nil {
			return err
		}
	}
	if to, err = safepath.Resolve(to); err != nil {
		return err
	}
	if err := (Perms{}).MakeFolders(h, filepath.Dir(to)); err != nil {
		return err
	}
	return copyAll(h, from, to)
}

// Overlap says whether two clean paths are one, or one lies below the other.
func Overlap(a, b string) bool {
	a, b = strings.TrimSuffix(a, "/")+"/", strings.TrimSuffix(b, "/")+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// inside returns the path for from in the folder to, or to if that is no folder.
func inside(to, from string) string {
	if isFolder(to) {
		return filepath.Join(to, filepath.Base(from))
	}
	return to
}

// orOwn leaves out the owner and group, unless Brine may give files away.
func (p Perms) orOwn() Perms {
	if os.Geteuid() != 0 {
		return Perms{Mode: p.Mode}
	}
	return p
}

// copyAll copies a file, a link or a whole tree, with owners, modes and the files' times.
func copyAll(h *modules.Host, from, to string) error {
	var top Node
	err := safepath.InFolder(from, func(source *os.Root, name string) (err error) {
		if top.FileInfo, err = source.Lstat(name); err != nil {
			return err
		}
		top.Dir = source
		return safepath.InFolder(to, func(dir *os.Root, name string) error { return copyNode(h, top, dir, name) })
	})
	if err != nil || !top.IsDir() {
		return err
	}
	root, err := safepath.OpenFolder(to)
	if err != nil {
		return err
	}
	defer root.Close()
	return Walk(from, func(node Node) error {
		dir, err := root.OpenRoot(filepath.Dir(node.Rel))
		if err != nil {
			return err
		}
		defer dir.Close()
		return copyNode(h, node, dir, node.Name())
	})
}

func copyNode(h *modules.Host, node Node, dir *os.Root, name string) error {
	perms := PermsOf(node.FileInfo).orOwn()
	switch node.Mode().Type() {
	case fs.ModeDir:
		if there, err := dir.Lstat(name); err == nil && there.IsDir() {
			return perms.SetIn(dir, name)
		}
		return perms.MakeFolderIn(h, dir, name)
	case fs.ModeSymlink:
		target, err := node.Dir.Readlink(node.Name())
		if err != nil {
			return err
		}
		return SymlinkIn(dir, name, target, perms)
	case 0:
		content, err := node.Dir.OpenFile(node.Name(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer content.Close()
		if err := atomicfile.ReplaceIn(dir, name, content, perms.Options(h)); err != nil {
			return err
		}
		return dir.Chtimes(name, time.Time{}, node.ModTime())
	}
	return fmt.Errorf("%s is a special file, which cannot be copied", filepath.Join(node.Dir.Name(), node.Name()))
}
