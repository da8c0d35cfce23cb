package function

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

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
	modules map[string]func() map[string]F // each module's functions, by their full names
	overlay Overlay[F]                     // may be nil
}

// Modules lists what declares the functions of each module, which is the part of a name before its dot.
type Modules[F Declared] map[string][]func() []F

// OnDemand returns a registry that declares a module's functions when the first is asked for,
// so that a program loads only the code that it uses. Its errors call a function a kind, such as "state".
func OnDemand[F Declared](kind string, modules Modules[F]) *Registry[F] {
	r := &Registry[F]{kind: kind, modules: make(map[string]func() map[string]F, len(modules))}
	for module, declarers := range modules {
		r.modules[module] = sync.OnceValue(func() map[string]F { return r.load(module, declarers) })
	}
	return r
}

// NewRegistry is OnDemand for groups of functions that are declared already.
func NewRegistry[F Declared](kind string, groups ...[]F) *Registry[F] {
	all, modules := slices.Concat(groups...), Modules[F]{}
	declarers := []func() []F{func() []F { return all }}
	for name := range named(all) {
		modules[moduleOf(name)] = declarers
	}
	return OnDemand(kind, modules)
}

func (r *Registry[F]) load(module string, declarers []func() []F) map[string]F {
	byName := map[string]F{}
	for _, declare := range declarers {
		for name, f := range named(declare()) {
			if _, twice := byName[name]; twice || r.modules[moduleOf(name)] == nil {
				panic(fmt.Sprintf("the %s %s is declared twice, or its module is not listed", r.kind, name))
			}
			if moduleOf(name) == module {
				byName[name] = f
			}
		}
	}
	return byName
}

// named yields each function under its name, and under each alias.
func named[F Declared](functions []F) iter.Seq2[string, F] {
	return func(yield func(string, F) bool) {
		for _, f := range functions {
			for _, name := range append([]string{f.Describe().Name}, f.Describe().Aliases...) {
				if !yield(name, f) {
					return
				}
			}
		}
	}
}

func moduleOf(name string) string {
	module, _, _ := strings.Cut(name, ".")
	return module
}

// Has says whether a function has this name.
func (r *Registry[F]) Has(name string) bool {
	_, found, _ := r.find(name)
	return found
}

// HasModule says whether some name starts with module and a dot.
func (r *Registry[F]) HasModule(module string) bool {
	return r.modules[module] != nil || r.overlay != nil && r.overlay.HasModule(module)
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
	var names []string
	for _, functions := range r.modules {
		names = slices.AppendSeq(names, maps.Keys(functions()))
	}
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
