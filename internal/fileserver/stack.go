package fileserver

import (
	"context"
	"io"
	"maps"
	"slices"
)

// Stack is a Backend made of others. The first that has a file serves it.
type Stack []Backend

// Envs implements Source.
func (s Stack) Envs(ctx context.Context) ([]string, error) {
	all := []string{}
	for _, backend := range s {
		envs, err := backend.Envs(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, envs...)
	}
	return BaseFirst(all), nil
}

// BaseFirst returns each environment once, with base before the others.
func BaseFirst(envs []string) []string {
	ordered, seen := make([]string, 0, len(envs)), map[string]bool{"base": true}
	if slices.Contains(envs, "base") {
		ordered = append(ordered, "base")
	}
	for _, env := range envs {
		if !seen[env] {
			seen[env], ordered = true, append(ordered, env)
		}
	}
	return ordered
}

// Stat implements Source.
func (s Stack) Stat(ctx context.Context, refs []Ref) ([]File, error) {
	files := make([]File, len(refs))
	for i, ref := range refs {
		var err error
		if files[i], _, err = s.Find(ctx, ref); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Find returns a file with its backend, which is nil if none has it.
func (s Stack) Find(ctx context.Context, ref Ref) (File, Backend, error) {
	missing := File{Ref: ref}
	for _, backend := range s {
		files, err := backend.Stat(ctx, []Ref{ref})
		if err != nil {
			return missing, nil, err
		}
		if files[0].Found {
			return files[0], backend, nil
		}
		missing.Folder = missing.Folder || files[0].Folder
	}
	return missing, nil, nil
}

// OpenUnverified implements Backend.
func (s Stack) OpenUnverified(ctx context.Context, ref Ref) (Content, error) {
	_, backend, err := s.Find(ctx, ref)
	if err != nil {
		return nil, err
	}
	if backend == nil {
		return nil, changedError(ref)
	}
	return backend.OpenUnverified(ctx, ref)
}

// Open implements Source.
func (s Stack) Open(ctx context.Context, file File) (io.ReadCloser, error) {
	return OpenVerified(ctx, s, file)
}

// List implements Source.
func (s Stack) List(ctx context.Context, folder Ref) (Listing, error) {
	all := Listing{Links: map[string]string{}}
	for _, backend := range slices.Backward(s) {
		listing, err := backend.List(ctx, folder)
		if err != nil {
			return Listing{}, err
		}
		for _, name := range listing.Files {
			delete(all.Links, name)
		}
		maps.Copy(all.Links, listing.Links)
		all.Files, all.Folders = append(all.Files, listing.Files...), append(all.Folders, listing.Folders...)
	}
	return all.sorted(), nil
}
