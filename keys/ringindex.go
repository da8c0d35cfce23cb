package keys

import (
	"errors"
	"maps"
	"slices"
	"sync"
)

// RingIndex is an Index that follows every change to a ring's files, whoever makes it.
type RingIndex struct {
	*Index
	watcher *watcher
	syncing sync.Mutex // held from reading a change until the index has told of it
}

// WatchRing reads a ring. Changed is as for NewIndex, and is told of later changes only.
func WatchRing(ring Ring, changed func(id string)) (*RingIndex, error) {
	watcher, err := newWatcher(ring)
	if err != nil {
		return nil, err
	}
	x := &RingIndex{watcher: watcher}
	x.Index = NewIndex(ring, x.applyChanges, func(string) {})
	if err := x.reread(nil, true); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	x.changed = changed
	return x, nil
}

// Follow applies changes as they happen, until Close.
func (x *RingIndex) Follow(failed func(error)) {
	for x.watcher.wait() {
		if err := x.Sync(); err != nil {
			failed(err)
		}
	}
}

// Close ends Follow.
func (x *RingIndex) Close() error { return x.watcher.close() }

func (x *RingIndex) applyChanges() error {
	x.syncing.Lock()
	defer x.syncing.Unlock()
	return x.reread(x.watcher.drain())
}

func (x *RingIndex) reread(ids []string, everything bool) (err error) {
	if everything {
		ids, err = x.allIDs()
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if CheckID(id) == nil {
			filed, _ := x.Filed(id) // a ring never fails at that
			x.Set(id, filed)
		}
	}
	return err
}

// allIDs watches the folders anew, and returns the ids that they hold or held.
func (x *RingIndex) allIDs() ([]string, error) {
	ids, err := slices.Clone(x.Accepted()), x.watcher.watchFolders()
	x.mu.Lock()
	ids = slices.AppendSeq(ids, maps.Keys(x.waiting))
	x.mu.Unlock()
	for _, state := range States {
		listed, listErr := x.List(state)
		ids, err = append(ids, listed...), errors.Join(err, listErr)
	}
	return ids, err
}
