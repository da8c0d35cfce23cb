package function

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/spell"
)

// Declared is anything with a Signature.
type Declared interface{ Describe() *Signature }

// Describe returns s, so that whatever embeds a Signature is Declared.
func (s *Signature) Describe() *Signature { return s }

// Catalog describes a set of functions without giving a way to run them.
type Catalog interface {
	Names() []string
	Signature(name string) (*Signature, error)
}

// Registry finds functions by name or alias.
type Registry[F Declared] struct {
	kind    string
	byName  map[string]F
	modules map[string]bool
	overlay Overlay[F] // may be nil
}

// NewRegistry gathers groups of functions. Its errors call one of them a kind, such as "state".
func NewRegistry[F Declared](kind string, groups ...[]F) *Registry[F] {
	all := slices.Concat(groups...)
	r := &Registry[F]{kind: kind, byName: make(map[string]F, len(all)), modules: map[string]bool{}}
	for _, f := range all {
		r.add(f.Describe().Name, f)
		for _, alias := range f.Describe().Aliases {
			r.add(alias, f)
		}
	}
	return r
}

func (r *Registry[F]) add(name string, f F) {
	if r.Has(name) {
		panic(fmt.Sprintf("the %s %s is declared twice", r.kind, name))
	}
	r.byName[name] = f
	module, _, _ := strings.Cut(name, ".")
	r.modules[module] = true
}

// Has says whether a function has this name.
func (r *Registry[F]) Has(name string) bool {
	_, found, _ := r.find(name)
	return found
}

// HasModule says whether some name starts with module and a dot.
func (r *Registry[F]) HasModule(module string) bool {
	return r.modules[module] || r.overlay != nil && r.overlay.HasModule(module)
}

// Lookup returns a function, or an error with a guess.
func (r *Registry[F]) Lookup(name string) (F, error) {
	f, found, why := r.find(name)
	if found {
		return f, nil
	} else if why != nil {
		return f, fmt.Errorf("the %s '%s' is not available: %w", r.kind, name, why)
	}
	guess := spell.Guess(name, r.Names())
	if guess != "" {
		guess = " Did you mean " + guess + "?"
	}
	// Scripts look for Salt's words, with their full stop.
	return f, fmt.Errorf("the %s '%s' is not available.%s", r.kind, name, guess)
}

// Names returns every name and alias, sorted.
func (r *Registry[F]) Names() []string {
	names := slices.Collect(maps.Keys(r.byName))
	if r.overlay != nil {
		names = append(names, r.overlay.Names()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Signature is Lookup for a Catalog.
func (r *Registry[F]) Signature(name string) (*Signature, error) {
	f, err := r.Lookup(name)
	if err != nil {
		return nil, err
	}
	return f.Describe(), nil
}
