// Package safepath follows symbolic links for a program that has more rights
// than the users who make them. A link that another user could have put in place
// is followed only to what that user owns: otherwise the owner of a home folder
// could point ~/.profile at /etc/shadow, and have root hand it over.
// It imports no other package of Brine.
package safepath

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// MaxLinks is the longest chain of links that the kernel follows.
const MaxLinks = 40

// LinkError says that a user's link leads to something that is not that user's.
type LinkError struct {
	Link, Destination string
	UID               int
}

func (e *LinkError) Error() string {
	return fmt.Sprintf("the link %s belongs to uid %d and leads to %s, which that user does not own; "+
		"name the destination itself, or remove the link or give it to root", e.Link, e.UID, e.Destination)
}

// Resolve returns an absolute path without links, as far as path exists.
// With a *LinkError or for a loop, it still returns how far it got.
func Resolve(path string) (string, error) {
	var w walk
	end := w.start(path)
	return end.path, w.err
}

// Follow is Resolve for a path that is a link. Any other path stays as it is.
func Follow(path string) (string, error) {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSymlink {
		return path, nil
	}
	return Resolve(path)
}

// Owner returns the uid that owns a file.
func Owner(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

// Trusted says whether a uid can do all that this process can.
func Trusted(uid int) bool { return uid == 0 || uid == os.Geteuid() }

// place is a path without links.
type place struct {
	path  string
	owner int // its own, or that of the lowest folder above it that exists
}

type walk struct {
	links   int
	exposed bool // another user can change a folder that it has passed
	err     error
}

func (w *walk) start(path string) place {
	if !filepath.IsAbs(path) {
		working, _ := os.Getwd() // without one, no relative path opens
		path = working + "/" + path
	}
	return w.from(place{}, path)
}

func (w *walk) from(at place, path string) place {
	if filepath.IsAbs(path) {
		at = place{path: "/"}
	}
	for name := range strings.SplitSeq(path, "/") {
		if name != "" && name != "." {
			at = w.step(at, name)
		}
	}
	return at
}

func (w *walk) step(folder place, name string) place {
	path := filepath.Join(folder.path, name)
	info, err := os.Lstat(path)
	if err != nil {
		return place{path, folder.owner}
	}
	at := place{path, Owner(info)}
	if info.Mode().Type() == fs.ModeSymlink {
		return w.follow(folder, at, info)
	}
	w.exposed = w.exposed || info.IsDir() && (!Trusted(at.owner) || info.Mode()&0o022 != 0)
	return at
}

func (w *walk) follow(folder, link place, info fs.FileInfo) place {
	if w.links++; w.links > MaxLinks {
		w.fail(&fs.PathError{Op: "follow", Path: link.path, Err: syscall.ELOOP})
		return link
	}
	planted := w.exposed && !Trusted(link.owner)
	target, err := os.Readlink(link.path)
	if again, _ := os.Lstat(link.path); err != nil || w.exposed && !os.SameFile(again, info) {
		w.fail(Replaced(link.path))
		return link
	}
	end := w.from(folder, target)
	if planted && end.owner != link.owner {
		w.fail(&LinkError{link.path, end.path, link.owner})
	}
	return end
}

func (w *walk) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Replaced is the error for a path that changed between two looks at it.
func Replaced(path string) error {
	return fmt.Errorf("%s was replaced while it was being opened", path)
}
