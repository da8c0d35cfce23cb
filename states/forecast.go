package states

import (
	"io"
	"io/fs"
	"path/filepath"
	"sync"
)

// Kind is a kind of thing on a host.
type Kind string

// The kinds that states of several areas refer to. An area may have more of its own.
const (
	Path             Kind = "path" // named by its clean, absolute path
	User             Kind = "user"
	Group            Kind = "group"
	Package          Kind = "package"
	Service          Kind = "service"
	MySQLDatabase    Kind = "MySQL database"
	PostgresDatabase Kind = "PostgreSQL database"
)

// Action is what a step does to a thing.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// Effect is what a step does to one thing.
type Effect struct {
	Action Action
	Kind   Kind
	Name   string
	// File is what a Path would then be, unless it is removed.
	File *File
	// Detail is what else an area wants its later states to know, such as a new user's home.
	Detail any
}

// File is a file, folder or link as a step would leave it.
type File struct {
	Mode        fs.FileMode // with the type
	User, Group string
	Target      string                        // of a link
	Open        func() (io.ReadCloser, error) // of a regular file; nil if its content is not known
	Written     *Written                      // nil unless the step writes the content
}

// Written is the new content of a file.
type Written struct {
	Digest func() (string, error)
	Hidden bool // it must not be shown
}

// Forecast is what the steps that a dry run did not take would have done. A nil one is empty.
type Forecast struct {
	mu      sync.Mutex
	effects map[thing]numbered
	count   int
	opaque  bool
}

type thing struct {
	kind Kind
	name string
}

type numbered struct {
	Effect
	number  int
	removal int // the number of the thing's last removal
}

// Add notes a step that was not taken.
func (f *Forecast) Add(change *Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.effects == nil {
		f.effects = map[thing]numbered{}
	}
	f.opaque = f.opaque || change.Opaque
	for _, effect := range change.Effects {
		f.count++
		key := thing{effect.Kind, effect.Name}
		entry := numbered{effect, f.count, f.effects[key].removal}
		if effect.Action == Remove {
			entry.removal = f.count
		}
		f.effects[key] = entry
	}
}

// Lookup returns the last effect on a thing. A path is also removed with a folder above it.
func (f *Forecast) Lookup(kind Kind, name string) (Effect, bool) {
	if f == nil {
		return Effect{}, false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	last, found := f.effects[thing{kind, name}]
	for below := name; kind == Path && below != filepath.Dir(below); below = filepath.Dir(below) {
		if f.effects[thing{Path, filepath.Dir(below)}].removal > last.number {
			return Effect{Action: Remove, Kind: Path, Name: name}, true
		}
	}
	return last.Effect, found
}

// Exists says whether a thing would be there, given whether it is there now.
func (f *Forecast) Exists(kind Kind, name string, now bool) bool {
	if effect, found := f.Lookup(kind, name); found {
		return effect.Action != Remove
	}
	return now
}

// Opaque says whether a step with unknown effects is pending.
func (f *Forecast) Opaque() bool {
	if f == nil {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.opaque
}

// Pending says whether any step with an effect is pending.
func (f *Forecast) Pending() bool {
	if f == nil {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.opaque || f.count > 0
}
