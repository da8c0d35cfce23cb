// Package pkg holds the states of packages. It may import states, modules/pkg
// and the packages below them.
package pkg

import (
	"slices"
	"strings"

	"brine/modules/pkg"
	"brine/states"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{installedState(), latestState(), removedState(), purgedState(), heldState(), unheldState(), uptodateState()}
}

// host is the packages as a state finds them: in a dry run, after the steps that are pending.
type host struct {
	*pkg.Manager
	c        *states.Context
	database *pkg.Database
}

// open also returns the packages that a state is about.
func open(c *states.Context, o pkg.Options, s pkg.Selection, sources pkg.List) (*host, []pkg.Target, error) {
	m, err := pkg.Open(c.Host, o)
	if err != nil {
		return nil, nil, err
	}
	targets, err := m.Targets(s, sources)
	if err != nil {
		return nil, nil, err
	}
	database, err := m.Database()
	return &host{m, c, database}, targets, err
}

// hold is the kind of the effects on holds, which are named by their packages.
const hold states.Kind = "hold"

// effects describes a step on packages. The detail is the version that was asked for.
func effects(action states.Action, kind states.Kind, targets []pkg.Target) []states.Effect {
	all := make([]states.Effect, len(targets))
	for i, t := range targets {
		all[i] = states.Effect{Action: action, Kind: kind, Name: t.Name, Detail: t.Version}
	}
	return all
}

// pending says whether an earlier step would change a package and, if so, whether it would then be as t asks.
func (h *host) pending(t pkg.Target) (changes, satisfies bool) {
	effect, found := h.c.Forecast.Lookup(states.Package, t.Name)
	if !found || effect.Action == states.Remove {
		return found, false
	}
	version, _ := effect.Detail.(string)
	exact := version != "" && version != pkg.Latest && !strings.ContainsAny(version, "<>=!*?")
	return true, t.Version == "" || t.Version == version || exact && t.Version != pkg.Latest && h.allows(t, []string{version})
}

func (h *host) allows(t pkg.Target, versions []string) bool {
	return len(t.Constraint.Matching(versions, h.Rules())) > 0
}

// refreshUnless fetches the lists, once in a run, unless the state's refresh argument is False.
func (h *host) refreshUnless(refresh *bool) (did bool, err error) {
	if refresh != nil && !*refresh {
		return false, nil
	}
	if did, err = h.Refresh(); err != nil {
		err = states.Missing("%w", err) // a pending step may add or mend a repository
	}
	return did, err
}

// split returns the targets of which a condition holds, and the others.
func split(targets []pkg.Target, holds func(pkg.Target) bool) (yes, no []pkg.Target) {
	for _, t := range targets {
		if holds(t) {
			yes = append(yes, t)
		} else {
			no = append(no, t)
		}
	}
	return yes, no
}

func names(targets []pkg.Target) string { return strings.Join(pkg.NamesOf(targets), ", ") }

func sortedNames(targets []pkg.Target) string {
	return strings.Join(slices.Sorted(slices.Values(pkg.NamesOf(targets))), ", ")
}

func withVersions(targets []pkg.Target) string {
	words := make([]string, len(targets))
	for i, t := range targets {
		words[i] = t.String()
	}
	return strings.Join(words, ", ")
}
