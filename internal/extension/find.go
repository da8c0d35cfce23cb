package extension

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/extension/synced"
	"brine/modules"
)

// finder finds users' functions of one kind, and runs as little of their code as it can.
type finder struct {
	h         *modules.Host
	kind      synced.Kind
	isBuiltIn func(module string) bool
}

func (f finder) files() []synced.File {
	s := sessionOf(f.h)
	l := s.current()
	s.mu.Lock()
	defer s.mu.Unlock()
	files, known := l.indexes[f.kind]
	if !known {
		var err error
		if files, err = f.kind.Index(f.h.Config); err != nil {
			f.h.Log.Error(err.Error())
		}
		l.indexes[f.kind] = files
	}
	return files
}

// load returns the modules of the files that pass a test.
func (f finder) load(test func(synced.File) bool) (loaded []*module) {
	for _, file := range f.files() {
		if file.Claims != nil && test(file) {
			loaded = append(loaded, describe(f.h, f.kind, file))
		}
	}
	return loaded
}

func (f finder) all() []*module { return f.load(func(synced.File) bool { return true }) }

// named returns the modules with a name, and why others that claim it do not have it.
func (f finder) named(name string) (named []*module, why error) {
	hasOtherName := func(m *module) bool { return m.name != name }
	claimants := f.load(func(file synced.File) bool { return slices.Contains(file.Claims, name) })
	if claimants == nil && !f.isBuiltIn(name) {
		// A module may compute its name.
		return slices.DeleteFunc(f.all(), hasOtherName), nil
	}
	for _, m := range claimants {
		if m.err == nil && hasOtherName(m) {
			why = errors.Join(why, fmt.Errorf("%s calls itself %s", m.source(), m.name))
		}
		why = errors.Join(why, m.err)
	}
	return slices.DeleteFunc(claimants, hasOtherName), why
}

func (f finder) find(fullName string) (*routine, error) {
	name, function, _ := strings.Cut(fullName, ".")
	named, why := f.named(name)
	for _, m := range named {
		if r := m.routines[function]; r != nil {
			return r, nil
		}
	}
	return nil, why
}

func (f finder) HasModule(name string) bool {
	named, _ := f.named(name)
	return len(named) > 0
}

func (f finder) Names() (names []string) {
	for _, m := range f.all() {
		for _, r := range m.routines {
			names = append(names, r.info.Name)
		}
	}
	return names
}

// overlay lays what a finder finds over a registry.
type overlay[F any] struct {
	finder
	declare func(*routine) F
}

func (o overlay[F]) Find(name string) (f F, found bool, why error) {
	r, why := o.find(name)
	if r == nil {
		return f, false, why
	}
	return o.declare(r), true, nil
}
