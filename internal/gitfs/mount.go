package gitfs

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/mirror"
)

// mount is the folder root of one commit, seen at a folder of a tree. It is a
// fileserver.Backend that answers alike for every environment.
type mount struct {
	mirror   *mirror.Mirror
	top      mirror.Entry
	root, at string
}

// below returns what is left of name below a folder, and whether name is that folder or lies in it.
func below(folder, name string) (string, bool) {
	if folder == "" || name == folder {
		return name[len(folder):], true
	}
	return strings.CutPrefix(name, folder+"/")
}

// clean reads a path from a peer. The top is "".
func clean(name string) (string, bool) {
	name, ok := fileserver.Local(name)
	if name == "." {
		name = ""
	}
	return name, ok
}

// find returns what a clean path of the tree leads to.
func (m mount) find(name string) (mirror.Entry, error) {
	if rest, inside := below(m.at, name); inside {
		return m.mirror.Find(m.top, m.root+"/"+rest)
	}
	if _, above := below(name, m.at); above {
		return mirror.Entry{Kind: mirror.Folder}, nil
	}
	return mirror.Entry{}, nil
}

func (m mount) entry(ref fileserver.Ref) (mirror.Entry, error) {
	if name, ok := clean(ref.Path); ok {
		return m.find(name)
	}
	return mirror.Entry{}, nil
}

func (mount) Envs(context.Context) ([]string, error) { return nil, nil }

func (m mount) Stat(_ context.Context, refs []fileserver.Ref) ([]fileserver.File, error) {
	files := make([]fileserver.File, len(refs))
	for i, ref := range refs {
		entry, err := m.entry(ref)
		if files[i] = (fileserver.File{Ref: ref, Folder: entry.Kind == mirror.Folder}); entry.IsFile() {
			var blob mirror.Blob
			blob, err = m.mirror.Blob(entry)
			files[i] = fileserver.File{Ref: ref, Found: true, Hash: blob.Hash, Size: blob.Size, Mode: 0o644}
		}
		if entry.Kind == mirror.Executable {
			files[i].Mode = 0o755
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

type content struct{ *io.SectionReader }

func (content) Close() error { return nil }

func (m mount) OpenUnverified(_ context.Context, ref fileserver.Ref) (fileserver.Content, error) {
	entry, err := m.entry(ref)
	if err != nil {
		return nil, err
	}
	if !entry.IsFile() {
		return nil, &fileserver.NotFoundError{Ref: ref}
	}
	reader, err := m.mirror.Open(entry)
	return content{reader}, err
}

func (m mount) Open(ctx context.Context, file fileserver.File) (io.ReadCloser, error) {
	return fileserver.OpenVerified(ctx, m, file)
}

// List leaves it to the Stack to sort.
func (m mount) List(_ context.Context, folder fileserver.Ref) (fileserver.Listing, error) {
	w := walk{mount: m, listing: fileserver.Listing{Links: map[string]string{}}}
	name, ok := clean(folder.Path)
	if !ok {
		return w.listing, nil
	}
	if _, above := below(name, m.at); above {
		for parent := path.Dir(m.at); parent != "." && len(parent) >= len(name); parent = path.Dir(parent) {
			w.listing.Folders = append(w.listing.Folders, parent)
		}
		name = m.at
	}
	entry, err := m.find(name)
	if err == nil && entry.Kind == mirror.Folder {
		err = w.folder(name, entry, nil)
	}
	return w.listing, err
}

// maxListed stops a small commit whose folders hold each other many times over.
const maxListed = 1_000_000

type walk struct {
	mount
	listing fileserver.Listing
	seen    int
}

// folder adds a folder and all below it. Its ancestors stop a link that leads back up.
func (w *walk) folder(name string, folder mirror.Entry, ancestors []mirror.Entry) error {
	if slices.Contains(ancestors, folder) {
		return nil
	}
	if name != "" {
		w.listing.Folders = append(w.listing.Folders, name)
	}
	entries, err := w.mirror.Entries(folder)
	if w.seen += len(entries); w.seen > maxListed {
		return fmt.Errorf("a folder in git holds more than %d files, which is too many to list", maxListed)
	}
	for child, entry := range entries {
		if err := w.add(path.Join(name, child), entry, append(ancestors, folder)); err != nil {
			return err
		}
	}
	return err
}

func (w *walk) add(name string, entry mirror.Entry, ancestors []mirror.Entry) (err error) {
	if entry.Kind == mirror.Link {
		if w.listing.Links[name], err = w.mirror.Target(entry); err != nil {
			return err
		}
		entry, err = w.find(name)
	}
	if entry.Kind == mirror.Folder {
		return w.folder(name, entry, ancestors)
	}
	if entry.IsFile() {
		w.listing.Files = append(w.listing.Files, name)
	}
	return err
}
