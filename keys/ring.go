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

// Ring is a master's pki folder as the Keeper of its minions' keys.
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

// Text returns the file of a key.
func (r Ring) Text(state State, id string) ([]byte, error) { return os.ReadFile(r.Path(state, id)) }

// Filed returns the keys of an id.
func (r Ring) Filed(id string) (Filed, error) {
	filed := Filed{}
	for _, state := range States {
		if key, err := ReadPublic(r.Path(state, id)); !errors.Is(err, fs.ErrNotExist) {
			filed[state] = key
		}
	}
	return filed, nil
}

// File adds a key.
func (r Ring) File(state State, id string, key Public) error {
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
