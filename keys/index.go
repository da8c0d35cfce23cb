package keys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"brine/internal/program"
)

// MaxWaiting is how many keys may be unaccepted or rejected before no new one is filed as such.
const MaxWaiting = 10_000

// Index knows the keys of a Keeper without asking it. Whoever follows the keeper's changes calls Set.
type Index struct {
	Keeper
	// Sync applies every change that was made before the call.
	Sync    func() error
	changed func(id string)

	offers sync.Mutex

	mu       sync.Mutex
	accepted map[string]Public
	waiting  map[string]bool
	sorted   []string // the accepted ids; nil after a change
}

// NewIndex returns an empty index. Changed is told of each id that is set; it must not call Sync or Offer.
func NewIndex(keeper Keeper, sync func() error, changed func(id string)) *Index {
	return &Index{Keeper: keeper, Sync: sync, changed: changed, accepted: map[string]Public{}, waiting: map[string]bool{}}
}

// Set replaces what the index knows of an id.
func (x *Index) Set(id string, filed Filed) {
	defer x.changed(id)
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.accepted, id)
	delete(x.waiting, id)
	if x.sorted = nil; filed.has(Accepted) && !filed.has(Rejected) {
		x.accepted[id] = filed[Accepted]
	} else if filed.has(Unaccepted) || filed.has(Rejected) {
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
	had, err := x.Filed(id)
	switch state = had.Find(key); {
	case err != nil:
		return "", false, err
	case state == Accepted || state == Rejected:
	case state == Unaccepted:
		if state = decide(); state != Unaccepted && !had.has(Accepted) {
			filed, err = true, x.Move(id, Unaccepted, state)
		} else {
			state = Unaccepted
		}
	case had.has(Accepted) || had.has(Unaccepted):
		if filed, state = state != Denied, Denied; filed {
			err = x.File(Denied, id, key)
		}
	default:
		state, filed = decide(), true
		err = x.fileNew(state, id, key)
	}
	return state, filed, errors.Join(err, x.Sync())
}

func (x *Index) fileNew(state State, id string, key Public) error {
	x.mu.Lock()
	full := len(x.waiting) >= MaxWaiting
	x.mu.Unlock()
	if full && state != Accepted {
		return fmt.Errorf("the master holds %d keys that are not accepted, which is its limit; accept or delete some with %s", MaxWaiting, program.Command("ctl key"))
	}
	return x.File(state, id, key)
}
