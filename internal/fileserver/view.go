package fileserver

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
)

// MaxText is the size of the largest file that Read takes, such as a template.
const MaxText = 64 << 20

// View is a tree as one job sees it: it answers each question once, and then
// keeps to that answer. Goroutines may share it.
type View struct {
	ctx    context.Context
	source Source

	mu       sync.Mutex
	envs     []string
	files    map[Ref]File
	texts    map[Hash]string
	listings map[Ref]Listing
	beside   map[Source]*View
}

// NewView returns a view that has read nothing yet. Unless ctx has a pin, the view gets one of its own.
func NewView(ctx context.Context, source Source) *View {
	if ctx.Value(pinKey{}) == nil {
		ctx = WithPin(ctx)
	}
	return &View{ctx: ctx, source: source, files: map[Ref]File{}, texts: map[Hash]string{}, listings: map[Ref]Listing{}}
}

// Beside returns the job's view of another source, which must be comparable. What that reads counts among v's Reads.
func (v *View) Beside(source Source) *View {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.beside == nil {
		v.beside = map[Source]*View{}
	}
	if v.beside[source] == nil {
		v.beside[source] = NewView(v.ctx, source)
	}
	return v.beside[source]
}

// Fresh returns a view of the same source at the same commits, which has read nothing yet.
func (v *View) Fresh() *View { return NewView(v.ctx, v.source) }

// Envs returns the environments, base first.
func (v *View) Envs() (envs []string, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.envs == nil {
		v.envs, err = v.source.Envs(v.ctx)
	}
	return slices.Clone(v.envs), err
}

// Prefetch asks about many files at once, which saves a round trip for each.
func (v *View) Prefetch(refs ...Ref) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.pin(refs)
}

func (v *View) pin(refs []Ref) error {
	var unknown []Ref
	for _, ref := range refs {
		if _, known := v.files[ref]; !known {
			unknown = append(unknown, ref)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	files, err := v.source.Stat(v.ctx, unknown)
	for _, file := range files {
		v.files[file.Ref] = file
	}
	return err
}

// Stat returns a file's version, or a *NotFoundError.
func (v *View) Stat(ref Ref) (File, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.pin([]Ref{ref}); err != nil {
		return File{}, err
	}
	if file := v.files[ref]; file.Found {
		return file, nil
	}
	return File{}, &NotFoundError{ref}
}

// IsFolder says whether a folder is there. Unlike List, it gains from Prefetch.
func (v *View) IsFolder(ref Ref) (bool, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	err := v.pin([]Ref{ref})
	return v.files[ref].Folder, err
}

// Open streams a file that Stat returned. Reading fails at the end if the content has changed since.
func (v *View) Open(file File) (io.ReadCloser, error) { return v.source.Open(v.ctx, file) }

// Read returns a whole file, or a *NotFoundError.
func (v *View) Read(ref Ref) (string, error) {
	file, err := v.Stat(ref)
	if err != nil {
		return "", err
	}
	if file.Size > MaxText {
		return "", fmt.Errorf("%s is larger than %d MiB, the limit for a file that is read as text", ref, MaxText>>20)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if text, known := v.texts[file.Hash]; known {
		return text, nil
	}
	content, err := v.Open(file)
	if err != nil {
		return "", err
	}
	defer content.Close()
	var text strings.Builder
	text.Grow(int(file.Size))
	if _, err := io.CopyBuffer(&text, content, make([]byte, min(file.Size+1, 64<<10))); err != nil {
		return "", err
	}
	v.texts[file.Hash] = text.String()
	return text.String(), nil
}

// List returns what lies below a folder. The caller must not change it.
func (v *View) List(folder Ref) (Listing, error) {
	folder.Path = strings.Trim(folder.Path, "/")
	v.mu.Lock()
	defer v.mu.Unlock()
	if listing, known := v.listings[folder]; known {
		return listing, nil
	}
	listing, err := v.source.List(v.ctx, folder)
	if err == nil {
		v.listings[folder] = listing
	}
	return listing, err
}

// Reads is all that a view was asked, with the answers.
type Reads struct {
	Envs     []string
	Files    []File
	Listings map[Ref]Listing
	beside   map[Source]Reads
}

// Reads returns what the view has read so far.
func (v *View) Reads() Reads {
	v.mu.Lock()
	defer v.mu.Unlock()
	reads := Reads{Envs: v.envs, Files: slices.Collect(maps.Values(v.files)), Listings: maps.Clone(v.listings)}
	for source, other := range v.beside {
		if reads.beside == nil {
			reads.beside = map[Source]Reads{}
		}
		reads.beside[source] = other.Reads()
	}
	return reads
}

// Texts returns the files that Read has given.
func (v *View) Texts() map[Hash]string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return maps.Clone(v.texts)
}

// Confirms says whether v gives the same answers, so that what was made from them still holds.
func (v *View) Confirms(reads Reads) bool {
	if reads.Envs != nil {
		if envs, err := v.Envs(); err != nil || !slices.Equal(envs, reads.Envs) {
			return false
		}
	}
	for source, old := range reads.beside {
		if !v.Beside(source).Confirms(old) {
			return false
		}
	}
	for folder, old := range reads.Listings {
		if now, err := v.List(folder); err != nil || !now.equal(old) {
			return false
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return !slices.ContainsFunc(reads.Files, func(old File) bool {
		return v.pin([]Ref{old.Ref}) != nil || v.files[old.Ref] != old
	})
}

func (l Listing) equal(other Listing) bool {
	return slices.Equal(l.Files, other.Files) && slices.Equal(l.Folders, other.Folders) && maps.Equal(l.Links, other.Links)
}
