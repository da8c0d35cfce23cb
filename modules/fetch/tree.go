package fetch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"brine/internal/atomicfile"
	"brine/internal/fileserver"
	"brine/modules"
)

// treeFile is a file of the state tree. The file server vouches for it, so source_hash has no say.
type treeFile struct {
	h    *modules.Host
	file fileserver.File
	keep bool
}

// InTree finds a file of the state tree.
func InTree(h *modules.Host, ref fileserver.Ref) (*File, error) {
	return Request{Args: Args{KeepSource: true}}.inTree(h, ref.String(), ref)
}

func (r Request) inTree(h *modules.Host, location string, ref fileserver.Ref) (*File, error) {
	file, err := h.Files.Stat(ref)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFound(fmt.Sprintf("Source file %s not found in saltenv '%s'", location, ref.Env))
	}
	if err != nil {
		return nil, err
	}
	return &File{URL: location, Ref: ref, Mode: &file.Mode, origin: &treeFile{h, file, r.KeepSource}}, nil
}

func (t *treeFile) Open() (io.ReadCloser, error) { return t.h.Files.Open(t.file) }
func (t *treeFile) Digest() (Digest, error)      { return Digest{SHA256, t.file.Hash.String()}, nil }

func (t *treeFile) Path() (string, error) {
	path := treeCachePath(t.h, t.file.Ref)
	if cached, err := SumFile(SHA256, path); err == nil && cached.Hex == t.file.Hash.String() {
		return path, nil
	}
	content, err := t.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return path, Store(path, content)
}

func (t *treeFile) Release() {
	if !t.keep {
		_ = os.Remove(treeCachePath(t.h, t.file.Ref)) // there may be no copy
	}
}

func treeCachePath(h *modules.Host, ref fileserver.Ref) string {
	return h.Config.DataPath("files", filepath.Clean("/"+ref.Env), filepath.Clean("/"+ref.Path))
}

// CachePath returns where Path keeps its copy of a source, whether or not there is one. It is "" for no source.
func CachePath(h *modules.Host, location string) string {
	if ref, ok := fileserver.ParseURL(location, h.Saltenv); ok {
		return treeCachePath(h, ref)
	}
	if path, ok := LocalPath(location); ok {
		return path
	}
	if address, err := parseRemote(location); err == nil {
		return downloadPath(h, address)
	}
	return ""
}

// Store writes into the cache a copy that only Brine's user can read.
func Store(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Replace(path, content, atomicfile.Options{NewMode: 0o600})
}
