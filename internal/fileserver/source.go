// Package fileserver serves the state and pillar trees: from folders, or
// through a View that keeps one job on one version of each file. It may import
// config, pattern and the packages below them.
package fileserver

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// Ref names a file of an environment by its path below the roots.
type Ref struct {
	Env  string
	Path string
	// Pin is set only in a minion's request to its master: see WithPin.
	Pin string `msgpack:",omitempty"`
}

func (r Ref) String() string { return scheme + r.Path }

// Hash is the SHA-256 of a file's content.
type Hash [32]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// File is one version of a file.
type File struct {
	Ref
	Found  bool
	Folder bool // it is not Found, and a folder has its path
	Hash   Hash
	Size   int64
	Mode   fs.FileMode
}

// Listing is all that lies below a folder, as sorted paths from the root.
type Listing struct {
	Files   []string // with the links that lead to a file
	Folders []string
	Links   map[string]string // the target of each symbolic link
}

func (l Listing) sorted() Listing {
	slices.Sort(l.Files)
	slices.Sort(l.Folders)
	l.Files, l.Folders = slices.Compact(l.Files), slices.Compact(l.Folders)
	return l
}

// Source is where a tree comes from: folders, git, or a master.
type Source interface {
	// Envs returns the environments, base first.
	Envs(ctx context.Context) ([]string, error)
	// Stat returns a File for each ref. One that is missing is not Found.
	Stat(ctx context.Context, refs []Ref) ([]File, error)
	// Open returns a file's content. Reading fails if that is no longer the version asked for.
	Open(ctx context.Context, file File) (io.ReadCloser, error)
	// List returns what lies below a folder, or below the root for "".
	List(ctx context.Context, folder Ref) (Listing, error)
}

// Backend is a Source on this host, which a master can serve in pieces.
type Backend interface {
	Source
	// OpenUnverified opens whichever version of a file is there now, for a reader that verifies it.
	OpenUnverified(ctx context.Context, ref Ref) (Content, error)
}

// Content is an open file of a Backend.
type Content interface {
	io.ReadCloser
	io.ReaderAt
}

const scheme = "salt://"

// ParseURL reads "salt://PATH" or "salt://PATH?saltenv=ENV", and says whether url is one.
func ParseURL(url, defaultEnv string) (Ref, bool) {
	path, ok := strings.CutPrefix(url, scheme)
	path, env, _ := strings.Cut(path, "?saltenv=")
	if env == "" {
		env = defaultEnv
	}
	return Ref{Env: env, Path: strings.TrimLeft(path, "/|")}, ok
}

// NotFoundError says that a tree lacks a file. It is an fs.ErrNotExist.
type NotFoundError struct{ Ref }

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("%s not found in saltenv '%s'", e.Ref, e.Env)
}

func (e *NotFoundError) Unwrap() error { return fs.ErrNotExist }
