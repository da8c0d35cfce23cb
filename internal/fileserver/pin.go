package fileserver

import (
	"context"
	"sync"
)

// A pin names the commits that a job's trees are read at. The first read chooses them.
type pin struct {
	mu sync.Mutex
	id string
}

type pinKey struct{}

// WithPin starts a job: all that is read under the returned context, states and
// pillar alike, comes from the same commits.
func WithPin(ctx context.Context) context.Context { return context.WithValue(ctx, pinKey{}, &pin{}) }

// AtPin calls read with the pin of ctx. Until there is one, reads take turns: each gets "",
// and returns the pin that it chose, if any.
func AtPin(ctx context.Context, read func(pin string) (chosen string, err error)) error {
	p, inJob := ctx.Value(pinKey{}).(*pin)
	if !inJob {
		p = &pin{}
	}
	p.mu.Lock()
	if p.id != "" {
		p.mu.Unlock()
		_, err := read(p.id)
		return err
	}
	defer p.mu.Unlock()
	id, err := read("")
	if err == nil {
		p.id = id
	}
	return err
}

// ResumePin continues a job that another process runs, whose pin is "" before its first read.
func ResumePin(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, pinKey{}, &pin{id: id})
}

// PinOf returns the pin of a context from WithPin or ResumePin, which is "" until a tree in git is read.
func PinOf(ctx context.Context) string {
	p := ctx.Value(pinKey{}).(*pin)
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.id
}
