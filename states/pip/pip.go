// Package pip holds the states of Python packages. It may import states, toolplan, modules/pip and the packages below them.
package pip

import (
	"fmt"
	"slices"
	"strings"

	"brine/modules/pip"
	"brine/states"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{installedState(), removedState(), uptodateState()}
}

// Work is what pip has to do so that some packages are installed.
type Work struct {
	Options pip.Options
	// Satisfied and Unsatisfied are the packages that were named, without those of files and the editable ones.
	Satisfied, Unsatisfied []pip.Want

	c        *states.Context
	before   *pip.Site
	needed   bool // pip has something to do
	possible bool // only pip can tell
}

// Plan holds packages and options against what is installed, without running pip.
func Plan(c *states.Context, pkgs []string, o pip.Options) (*Work, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	site, err := o.Site(c.Host, o.Target)
	if err != nil {
		return nil, err
	}
	w := &Work{Options: o, c: c, before: site}
	for _, pkg := range pkgs {
		want, err := o.ParseWant(pkg, false)
		if err != nil {
			return nil, err
		}
		if w.settled(want, false) {
			w.Satisfied = append(w.Satisfied, want)
		} else {
			w.Unsatisfied = append(w.Unsatisfied, want)
		}
	}
	for _, project := range o.Editable {
		want, err := o.ParseWant(project, true)
		if err != nil {
			return nil, err
		}
		w.settled(want, false)
	}
	return w, w.planFiles()
}

func (w *Work) planFiles() error {
	files, err := w.Options.ReadFiles(w.c.Host, w.Options.Requirements)
	if err != nil {
		return err
	}
	for _, want := range files.Wants {
		w.settled(want, !w.Options.NoDeps)
	}
	w.possible = w.possible || files.Unclear
	w.needed = w.needed || slices.ContainsFunc(files.Paths, func(path string) bool {
		_, pending := w.c.Forecast.Lookup(states.Path, path)
		return pending
	})
	return nil
}

// settled says whether pip has nothing to do for a requirement, and notes it if it has.
func (w *Work) settled(want pip.Want, deep bool) bool {
	switch o := w.Options; {
	case o.ForceReinstall || o.IgnoreInstalled || !w.before.Satisfies(want, deep):
		w.needed = true
	case o.Upgrade && want.URL != "" && !want.Pinned():
		w.needed = true // pip would have to build it to tell, which may write into its folder
	case o.Upgrade && !want.Pinned():
		w.possible = true
	default:
		return true
	}
	return false
}

// Idle says whether all is installed.
func (w *Work) Idle() bool { return !w.needed && !w.possible }

func texts(wants []pip.Want) []string {
	var all []string
	for _, want := range wants {
		all = append(all, want.Text)
	}
	return all
}

// Change returns the Change that runs apply. Where only pip can tell, a dry run asks it, and reports idle if it has nothing to do.
func (w *Work) Change(would, idle string, apply func() (states.Outcome, error)) *states.Change {
	if w.Idle() {
		return states.Unchanged("%s", idle)
	}
	pending := states.Change{Comment: would, Apply: apply, Opaque: true}
	change := pending
	if !w.needed {
		change.Foresee = func() (*states.Change, error) {
			busy, err := pip.WouldInstall(w.c.Host, texts(w.Unsatisfied), w.Options)
			if err != nil {
				_, reason, _ := strings.Cut(err.Error(), ": ")
				pending.Comment = fmt.Sprintf("%s: pip cannot tell what it would install: %s", states.KnownAfterApply, reason)
			} else if !busy {
				return states.Unchanged("%s", idle), nil
			}
			return &pending, nil
		}
	}
	return &change
}

// Do runs pip. With an error too, it returns the packages before and after.
func (w *Work) Do() (before, after *pip.Site, err error) {
	_, failure := pip.Install(w.c.Host, texts(w.Unsatisfied), w.Options)
	if after, err = w.Options.Site(w.c.Host, w.Options.Target); err != nil {
		return w.before, w.before, err
	}
	return w.before, after, failure
}
