package python

import "brine/internal/value"

// Attributer is an object with attributes. As for every value, x.name and
// x['name'] each fall back on the other.
type Attributer interface {
	value.Value
	Attr(name string) (v value.Value, found bool, err error)
}

// Indexer is an object that answers x[key].
type Indexer interface {
	value.Value
	Item(key value.Value) (v value.Value, found bool, err error)
}

// Container is an object that answers "item in x".
type Container interface {
	value.Value
	Contains(item value.Value) (bool, error)
}

// Iterable is an object that a loop can go through. Its items also give it a
// length and a truth value.
type Iterable interface {
	value.Value
	Items() ([]value.Value, error)
}

// Named lists an object's attributes or keys, for spelling guesses.
type Named interface {
	Names() []string
}
