package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"brine/internal/atomicfile"
)

// State is where a minion's key stands. Its text is the name of its folder.
type State string

// The states.
const (
	Accepted   State = "minions"
	Unaccepted State = "minions_pre"
	Rejected   State = "minions_rejected"
	Denied     State = "minions_denied" // another key for an id that is taken
)

// States lists them in Salt's order.
var States = []State{Accepted, Unaccepted, Rejected, Denied}

// Word is the state as people say it.
func (s State) Word() string {
	switch s {
	case Accepted:
		return "accepted"
	case Unaccepted:
		return "unaccepted"
	}
	return strings.TrimPrefix(string(s), "minions_")
}

// MaxIDLength is the length in bytes of the longest minion id.
const MaxIDLength = 255

// CheckID says whether an id is fit to name a file and to be printed.
func CheckID(id string) error {
	unfit := func(r rune) bool { return r == '/' || r == '\\' || !unicode.IsPrint(r) }
	if id == "" || len(id) > MaxIDLength || id[0] == '.' || !utf8.ValidString(id) || strings.ContainsFunc(id, unfit) {
		return fmt.Errorf("%.80q is not a valid minion id: use 1 to %d printable characters, with no slash and no dot at the start", id, MaxIDLength)
	}
	return nil
}

// Ring is a master's pki folder, with the keys of its minions.
type Ring string

// Prepare makes the folders.
func (r Ring) Prepare() error {
	err := MakeDir(string(r))
	for _, state := range States {
		err = errors.Join(err, MakeDir(r.dir(state)))
	}
	return err
}

func (r Ring) dir(state State) string { return filepath.Join(string(r), string(state)) }

// Path returns the file of a key. The id must have passed CheckID.
func (r Ring) Path(state State, id string) string { return filepath.Join(r.dir(state), id) }

// List returns the ids in a state, sorted.
func (r Ring) List(state State) ([]string, error) {
	entries, err := os.ReadDir(r.dir(state))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ids := make([]string, 0, len(entries))
	for _, entry := range entries {
		if !entry.IsDir() && CheckID(entry.Name()) == nil {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
}

// read returns a key, and whether its file is there. A file that holds no key matches none.
func (r Ring) read(state State, id string) (Public, bool) {
	key, err := ReadPublic(r.Path(state, id))
	return key, !errors.Is(err, fs.ErrNotExist)
}

func (r Ring) write(state State, id string, key Public) error {
	return atomicfile.Write(r.Path(state, id), key.PEM(), 0o644)
}

// Move gives a key another state, or deletes it if to is "".
func (r Ring) Move(id string, from, to State) error {
	if err := CheckID(id); err != nil {
		return err
	}
	if to == "" {
		return os.Remove(r.Path(from, id))
	}
	if err := MakeDir(r.dir(to)); err != nil {
		return err
	}
	return os.Rename(r.Path(from, id), r.Path(to, id))
}

// Find returns the state of the key that a peer has proved, or "" if it is not filed.
func (r Ring) Find(id string, key Public) State {
	for _, state := range []State{Rejected, Accepted, Unaccepted} {
		if filed, found := r.read(state, id); found && (filed == key || state == Rejected) {
			return state
		}
	}
	if filed, _ := r.read(Denied, id); filed == key {
		return Denied
	}
	return ""
}
