package keys

// Keeper holds the keys of minions: a Ring, or the database that several masters share.
type Keeper interface {
	// List returns the ids in a state, sorted.
	List(State) ([]string, error)
	// Text returns a key in PEM form, as it was filed, or an error that is fs.ErrNotExist.
	Text(state State, id string) ([]byte, error)
	Filed(id string) (Filed, error)
	// File adds a key for an id that is free, or a denied one.
	File(state State, id string, key Public) error
	// Move gives a key another state, or deletes it if to is "".
	Move(id string, from, to State) error
}

// Filed holds the keys of one id by their states. A text that holds no key is there, and matches none.
type Filed map[State]Public

func (f Filed) has(state State) bool {
	_, found := f[state]
	return found
}

// Find returns the state of the key that a peer has proved, or "" if it is not filed.
func (f Filed) Find(key Public) State {
	if f.has(Rejected) {
		return Rejected
	}
	for _, state := range States {
		if f[state] == key {
			return state
		}
	}
	return ""
}
