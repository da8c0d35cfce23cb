package pkg

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"brine/internal/value"
)

// State is how much of a package is on the host.
type State int

// The states.
const (
	Absent    State = iota // though it may be held
	Leftover               // only its configuration files
	Broken                 // its installation or removal stopped halfway
	Installed              // whole
)

// Package is one version of a package that the database knows.
type Package struct {
	Name     string // with its architecture, if that is a foreign one
	Version  string
	Arch     string
	State    State
	ToPurge  bool   // dpkg is set to purge it
	Provides string // the other names that it answers to, with commas between them
	record   string // its paragraph in dpkg's database
}

// Database is the package database at one moment. It is never changed.
type Database struct {
	packages map[string][]Package // by name, the oldest version first
	held     map[string]string    // by name, with the lock as the package manager spells it
}

func newDatabase() *Database {
	return &Database{packages: map[string][]Package{}, held: map[string]string{}}
}

func (d *Database) add(p Package) { d.packages[p.Name] = append(d.packages[p.Name], p) }

// Versions returns the versions of a package that are in one of these states.
func (d *Database) Versions(name string, states ...State) []string {
	var versions []string
	for _, p := range d.packages[name] {
		if slices.Contains(states, p.State) {
			versions = append(versions, p.Version)
		}
	}
	return versions
}

// Version returns the installed versions of a package with commas between them, or "".
func (d *Database) Version(name string) string { return strings.Join(d.Versions(name, Installed), ",") }

// Names returns the sorted names of the packages that are in this state.
func (d *Database) Names(state State) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.packages)), func(name string) bool { return d.Versions(name, state) == nil })
}

// Held says whether a package is held.
func (d *Database) Held(name string) bool { return d.held[name] != "" }

// Holds returns the sorted names of the held packages.
func (d *Database) Holds() []string { return slices.Sorted(maps.Keys(d.held)) }

// ToPurge says whether an installed package is set to be purged.
func (d *Database) ToPurge(name string) bool {
	return slices.ContainsFunc(d.packages[name], func(p Package) bool { return p.ToPurge && p.State == Installed })
}

// Provides says whether an installed package answers to this name besides its own.
func (d *Database) Provides(name string) bool {
	for _, versions := range d.packages {
		for _, p := range versions {
			for provided := range strings.SplitSeq(p.Provides, ",") {
				if provided, _, _ = strings.Cut(strings.TrimSpace(provided), " "); provided == name && p.State == Installed {
					return true
				}
			}
		}
	}
	return false
}

// Changes is how a transaction changed the database.
type Changes struct{ Before, After *Database }

// Of gives the old and new version of each package that entered or left these states, or changed in them.
func (c Changes) Of(states ...State) *value.Map {
	changes := value.NewMap(0)
	if c.After == nil {
		return changes
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.Before.packages)), maps.Keys(c.After.packages))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, now := strings.Join(c.Before.Versions(name, states...), ","), strings.Join(c.After.Versions(name, states...), ",")
		if old != now {
			changes.Set(name, OldAndNew(old, now))
		}
	}
	return changes
}

// OldAndNew is the form of one change.
func OldAndNew(old, now string) *value.Map { return value.MapOf("old", old, "new", now) }

// Database returns the package database, which is read again only if its files have changed.
func (m *Manager) Database() (*Database, error) {
	m.job.reading.Lock()
	defer m.job.reading.Unlock()
	files, err := m.backend.databaseFiles()
	if err != nil {
		return nil, err
	}
	if stamp := stampOf(files); m.job.database == nil || stamp != m.job.databaseStamp {
		database, err := m.backend.readDatabase()
		if err != nil {
			return nil, err
		}
		m.job.database, m.job.databaseStamp = database, stamp
	}
	return m.job.database, nil
}

// transact takes a step that changes the database. With an error too, the Changes say what it did.
func (m *Manager) transact(step func(before *Database) error) (Changes, error) {
	m.job.turn.Lock()
	defer m.job.turn.Unlock()
	before, err := m.Database()
	if err != nil {
		return Changes{}, err
	}
	stepErr := step(before)
	after, err := m.Database()
	if stepErr != nil {
		err = stepErr
	}
	return Changes{before, after}, err
}

// stampOf returns a text that changes whenever one of these files does.
func stampOf(paths []string) string {
	stamp := []byte("files")
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Appendln(stamp, path, info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}
