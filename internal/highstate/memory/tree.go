package memory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"brine/internal/fileserver"
)

// TreeOf returns what a view has read.
func TreeOf(view *fileserver.View) Tree {
	reads := view.Reads()
	t := Tree{Envs: reads.Envs, Files: reads.Files, Texts: map[string]string{}}
	for hash, text := range view.Texts() {
		t.Texts[hash.String()] = text
	}
	for folder, listing := range reads.Listings {
		t.Listings = append(t.Listings, Listing{folder, listing})
	}
	return t
}

// ErrEdited says that a file's content is needed as it was applied, and is not to be had.
var ErrEdited = errors.New("the tree no longer has the version that was applied")

// pastTree is a Tree as a fileserver.Source. For what it lacks, it asks the tree of now.
type pastTree struct {
	Tree
	files map[fileserver.Ref]fileserver.File
	now   *fileserver.View
}

// View returns the tree as it was.
func (t Tree) View(ctx context.Context, now *fileserver.View) *fileserver.View {
	past := pastTree{t, make(map[fileserver.Ref]fileserver.File, len(t.Files)), now}
	for _, file := range t.Files {
		past.files[file.Ref] = file
	}
	return fileserver.NewView(ctx, past)
}

func (p pastTree) Envs(context.Context) ([]string, error) {
	if p.Tree.Envs == nil {
		return p.now.Envs()
	}
	return p.Tree.Envs, nil
}

func (p pastTree) Stat(_ context.Context, refs []fileserver.Ref) ([]fileserver.File, error) {
	files := make([]fileserver.File, len(refs))
	for i, ref := range refs {
		file, known := p.files[ref]
		if !known {
			var err error
			if file, err = p.current(ref); err != nil {
				return nil, err
			}
		}
		files[i] = file
	}
	return files, nil
}

func (p pastTree) current(ref fileserver.Ref) (fileserver.File, error) {
	file, err := p.now.Stat(ref)
	if _, missing := errors.AsType[*fileserver.NotFoundError](err); missing {
		return fileserver.File{Ref: ref}, nil
	}
	return file, err
}

func (p pastTree) Open(_ context.Context, file fileserver.File) (io.ReadCloser, error) {
	if text, kept := p.Texts[file.Hash.String()]; kept {
		return io.NopCloser(strings.NewReader(text)), nil
	}
	current, err := p.current(file.Ref)
	if err != nil {
		return nil, err
	}
	if current.Hash != file.Hash {
		return nil, fmt.Errorf("%s: %w", file.Ref, ErrEdited)
	}
	return p.now.Open(current)
}

func (p pastTree) List(_ context.Context, folder fileserver.Ref) (fileserver.Listing, error) {
	for _, known := range p.Listings {
		if known.Folder == folder {
			return known.Listing, nil
		}
	}
	return p.now.List(folder)
}
