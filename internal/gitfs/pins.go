package gitfs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/fileserver"
	"brine/internal/mirror"
	"brine/internal/pack"
)

// Limits of keeping snapshots for the jobs that are pinned to them.
const (
	pinsInMemory = 8
	pinLife      = 48 * time.Hour // on disk, from when a newer one took over
)

// snapshot is where every branch and tag of every remote stood at one moment. Its id is a job's pin.
type snapshot struct {
	id    string
	saved map[string]mirror.Refs // by the mirror's name
	heads map[string]heads       // of the mirrors that had been fetched
	// stateEnvs returns the environments of the state tree.
	stateEnvs func() ([]string, error)

	mu     sync.Mutex
	stacks map[stackKey]fileserver.Stack
}

// heads are the ids of a repository's branches and tags, by name.
type heads struct{ branches, tags map[string]string }

// pins are the snapshots that jobs may be using. They are on disk too, because a job outlives a restart of its master.
type pins struct {
	mu     sync.Mutex
	latest *snapshot
	byID   map[string]*snapshot
}

func (r *Remotes) newSnapshot(id string, saved map[string]mirror.Refs) *snapshot {
	s := &snapshot{id: id, saved: saved, heads: map[string]heads{}}
	for name, refs := range saved {
		if branches, tags := refs.Parse(); refs != "" {
			s.heads[name] = heads{branches, tags}
		}
	}
	s.stateEnvs = sync.OnceValues(func() ([]string, error) { return r.states.findEnvs(s) })
	if r.pins.byID == nil || len(r.pins.byID) >= pinsInMemory {
		r.pins.byID = map[string]*snapshot{}
	}
	r.pins.byID[id] = s
	return s
}

// of returns the heads of a remote. One that was never fetched must not pass for an empty one.
func (s *snapshot) of(o *origin) (heads, error) {
	h, fetched := s.heads[o.mirror.Name()]
	if fetched {
		return h, nil
	}
	if _, failure := o.outcome(); failure != nil {
		return h, fmt.Errorf("a git remote has never been fetched: %w", failure)
	}
	return h, fmt.Errorf("the first fetch of %s had not ended when this job began; run the job again", o.url)
}

// snapshot returns what the job of ctx is pinned to.
func (r *Remotes) snapshot(ctx context.Context) (s *snapshot, err error) {
	err = fileserver.AtPin(ctx, func(pin string) (string, error) {
		if pin == "" {
			r.catchUp(ctx)
			s = r.latest()
			return s.id, context.Cause(ctx)
		}
		s, err = r.pinned(pin)
		return pin, err
	})
	return s, err
}

func (r *Remotes) latest() *snapshot {
	r.pins.mu.Lock()
	defer r.pins.mu.Unlock()
	now := make(map[string]mirror.Refs, len(r.mirrors))
	for name, copied := range r.mirrors {
		now[name] = copied.Refs()
	}
	if old := r.pins.latest; old != nil && maps.Equal(now, old.saved) {
		return old
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		fmt.Fprintf(sum, "%s\n%s\n", name, now[name])
	}
	r.pins.latest = r.newSnapshot(hex.EncodeToString(sum.Sum(nil)[:12]), now)
	if err := r.save(r.pins.latest); err != nil {
		r.log.Warn("jobs that read from git may not survive a restart: " + err.Error())
	}
	return r.pins.latest
}

func (r *Remotes) pinPath(id string) string { return filepath.Join(r.cache, "pins", id) }

// save writes a snapshot, and removes those that no job can still need. A file's time is when it was last the latest.
func (r *Remotes) save(s *snapshot) error {
	if err := os.MkdirAll(r.pinPath(""), 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(r.pinPath(""))
	times, replaced := map[string]time.Time{}, s.id
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil {
			if times[entry.Name()] = info.ModTime(); info.ModTime().After(times[replaced]) {
				replaced = entry.Name()
			}
		}
	}
	if _, saved := times[s.id]; saved && replaced == s.id {
		return err
	}
	for id, last := range times {
		if id == replaced {
			err = errors.Join(err, os.Chtimes(r.pinPath(id), time.Time{}, time.Now().Add(-time.Second)))
		} else if time.Since(last) > pinLife {
			err = errors.Join(err, os.RemoveAll(r.pinPath(id)))
		}
	}
	return errors.Join(err, atomicfile.Write(r.pinPath(s.id), pack.Marshal(nil, s.saved), 0o600))
}

var errUnknownPin = errors.New("this master does not have the commits that the job began with; run the job again")

// pinned returns the snapshot with an id, which may come from a minion.
func (r *Remotes) pinned(id string) (*snapshot, error) {
	if s := r.recall(id); s != nil {
		return s, nil
	}
	// Another master may have chosen it, from the same commits.
	if s := r.latest(); s.id == id {
		return s, nil
	}
	return nil, errUnknownPin
}

func (r *Remotes) recall(id string) *snapshot {
	r.pins.mu.Lock()
	defer r.pins.mu.Unlock()
	if s := r.pins.byID[id]; s != nil || !mirror.IsID(id) {
		return s
	}
	var saved map[string]mirror.Refs
	if data, err := os.ReadFile(r.pinPath(id)); err != nil || pack.Unmarshal(data, &saved) != nil {
		return nil
	}
	return r.newSnapshot(id, saved)
}
