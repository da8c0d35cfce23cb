package keys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// MaxWaiting is how many keys may be unaccepted or rejected before no new one is filed as such.
const MaxWaiting = 10_000

// Index knows a ring's keys, and follows every change to its files, whoever makes it.
type Index struct {
	ring    Ring
	watcher *watcher
	changed func(id string)

	syncing sync.Mutex // held from reading a change until changed has been told of it
	offers  sync.Mutex

	mu       sync.Mutex
	accepted map[string]Public
	waiting  map[string]bool
	sorted   []string // the accepted ids; nil after a change
}

// NewIndex reads a ring. Once Follow runs, changed is told of each id whose
// files have changed; it must not call Sync or Offer.
func NewIndex(ring Ring, changed func(id string)) (*Index, error) {
	x := &Index{ring: ring, changed: changed, accepted: map[string]Public{}, waiting: map[string]bool{}}
	var err error
	if x.watcher, err = newWatcher(ring); err != nil {
		return nil, err
	}
	ids, err := x.allIDs()
	if err != nil {
		return nil, errors.Join(err, x.Close())
	}
	for _, id := range ids {
		x.reread(id)
	}
	return x, nil
}

// Follow applies changes as they happen, until Close.
func (x *Index) Follow(failed func(error)) {
	for x.watcher.wait() {
		if err := x.Sync(); err != nil {
			failed(err)
		}
	}
}

// Close ends Follow.
func (x *Index) Close() error { return x.watcher.close() }

// Sync applies every change that was made before the call.
func (x *Index) Sync() (err error) {
	x.syncing.Lock()
	defer x.syncing.Unlock()
	ids, everything := x.watcher.drain()
	if everything {
		ids, err = x.allIDs()
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if CheckID(id) == nil {
			x.reread(id)
			x.changed(id)
		}
	}
	return err
}

// allIDs watches the folders anew, and returns the ids that they hold or held.
func (x *Index) allIDs() ([]string, error) {
	ids, err := slices.Clone(x.Accepted()), x.watcher.watchFolders()
	x.mu.Lock()
	ids = slices.AppendSeq(ids, maps.Keys(x.waiting))
	x.mu.Unlock()
	for _, state := range States {
		listed, listErr := x.ring.List(state)
		ids, err = append(ids, listed...), errors.Join(err, listErr)
	}
	return ids, err
}

func (x *Index) reread(id string) {
	key, accepted := x.ring.read(Accepted, id)
	_, unaccepted := x.ring.read(Unaccepted, id)
	_, rejected := x.ring.read(Rejected, id)
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.accepted, id)
	delete(x.waiting, id)
	if x.sorted = nil; accepted && !rejected {
		x.accepted[id] = key
	} else if unaccepted || rejected {
		x.waiting[id] = true
	}
}

// Key returns the accepted key of an id, and whether it has one.
func (x *Index) Key(id string) (Public, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	key, accepted := x.accepted[id]
	return key, accepted
}

// Accepted returns the accepted ids, sorted. The caller must not change them.
func (x *Index) Accepted() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.sorted == nil {
		x.sorted = slices.Sorted(maps.Keys(x.accepted))
	}
	return x.sorted
}

// Offer files the key that a peer has proved, and returns its state and whether
// that is new. Only for an id that is free does decide have a say.
func (x *Index) Offer(id string, key Public, decide func() State) (state State, filed bool, err error) {
	if err := errors.Join(CheckID(id), x.Sync()); err != nil {
		return "", false, err
	}
	if accepted, _ := x.Key(id); accepted == key {
		return Accepted, false, nil
	}
	x.offers.Lock()
	defer x.offers.Unlock()
	switch state = x.ring.Find(id, key); {
	case state == Accepted || state == Rejected:
	case state == Unaccepted:
		if state = decide(); state != Unaccepted && !x.has(Accepted, id) {
			filed, err = true, x.ring.Move(id, Unaccepted, state)
		} else {
			state = Unaccepted
		}
	case x.has(Accepted, id) || x.has(Unaccepted, id):
		if filed, state = state != Denied, Denied; filed {
			err = x.ring.write(Denied, id, key)
		}
	default:
		state, filed = decide(), true
		err = x.fileNew(state, id, key)
	}
	return state, filed, errors.Join(err, x.Sync())
}

func (x *Index) has(state State, id string) bool {
	_, found := x.ring.read(state, id)
	return found
}

func (x *Index) fileNew(state State, id string, key Public) error {
	x.mu.Lock()
	full := len(x.waiting) >= MaxWaiting
	x.mu.Unlock()
	if full && state != Accepted {
		return fmt.Errorf("the master holds %d keys that are not accepted, which is its limit; accept or delete some with salt-key", MaxWaiting)
	}
	return x.ring.write(state, id, key)
}
