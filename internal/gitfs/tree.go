package gitfs

import (
	"context"
	"io"
	"slices"

	"brine/internal/fileserver"
	"brine/internal/mirror"
)

// A layout says which commits make up each environment of a tree.
type layout interface {
	envs(s *snapshot) ([]string, error)
	// mounts returns the parts of an environment. The first that has a file serves it.
	mounts(s *snapshot, env string) ([]mount, error)
}

// tree is a layout as a fileserver.Backend. Each job sees it as of its pin.
type tree struct {
	remotes *Remotes
	layout  layout
}

// stack returns the parts of an environment for the job of ctx.
func (t tree) stack(ctx context.Context, env string) (fileserver.Stack, error) {
	s, err := t.remotes.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return s.stack(t.layout, env)
}

// maxStacks bounds what a snapshot remembers, because a minion can ask for any environment.
const maxStacks = 1000

type stackKey struct {
	layout layout
	env    string
}

func (s *snapshot) stack(l layout, env string) (fileserver.Stack, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stack, known := s.stacks[stackKey{l, env}]
	if known {
		return stack, nil
	}
	mounts, err := l.mounts(s, env)
	if err != nil {
		return nil, err
	}
	for _, m := range mounts {
		stack = append(stack, m)
	}
	if s.stacks == nil || len(s.stacks) >= maxStacks {
		s.stacks = map[stackKey]fileserver.Stack{}
	}
	s.stacks[stackKey{l, env}] = stack
	return stack, nil
}

// find returns the top folder of the first of some refs that a remote has, as one of some kinds.
func (s *snapshot) find(o *origin, kinds []string, refs ...string) (mirror.Entry, error) {
	h, err := s.of(o)
	if err != nil {
		return mirror.Entry{}, err
	}
	for _, ref := range refs {
		for _, kind := range kinds {
			id := h.ofKind(kind)[ref]
			if kind == "sha" {
				if id, err = o.mirror.Commit(ref); err != nil {
					return mirror.Entry{}, err
				}
			}
			if id != "" {
				return o.mirror.Root(id)
			}
		}
	}
	return mirror.Entry{}, nil
}

func (h heads) ofKind(kind string) map[string]string {
	switch kind {
	case "branch":
		return h.branches
	case "tag":
		return h.tags
	}
	return nil
}

func (t tree) Envs(ctx context.Context) ([]string, error) {
	s, err := t.remotes.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	envs, err := t.layout.envs(s)
	return slices.Clone(envs), err
}

func (t tree) Stat(ctx context.Context, refs []fileserver.Ref) ([]fileserver.File, error) {
	files := make([]fileserver.File, len(refs))
	for i, ref := range refs {
		stack, err := t.stack(ctx, ref.Env)
		if err != nil {
			return nil, err
		}
		if files[i], _, err = stack.Find(ctx, ref); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (t tree) OpenUnverified(ctx context.Context, ref fileserver.Ref) (fileserver.Content, error) {
	stack, err := t.stack(ctx, ref.Env)
	if err != nil {
		return nil, err
	}
	return stack.OpenUnverified(ctx, ref)
}

func (t tree) Open(ctx context.Context, file fileserver.File) (io.ReadCloser, error) {
	return fileserver.OpenVerified(ctx, t, file)
}

func (t tree) List(ctx context.Context, folder fileserver.Ref) (fileserver.Listing, error) {
	stack, err := t.stack(ctx, folder.Env)
	if err != nil {
		return fileserver.Listing{}, err
	}
	return stack.List(ctx, folder)
}
