package pkg

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkg"
	"brine/states"
)

func removedState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.removed", Example: "- pkgs:\n  - telnet\n  - openssl: '<3'",
		Doc: "Ensures that packages are not installed, or not in the versions named. apt keeps their configuration files.",
	}, func(c *states.Context, a pkg.RemoveArgs) (*states.Change, error) { return remove(c, a, false) })
}

func purgedState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.purged", Doc: "Ensures that packages are gone, with their configuration files.", Example: "- name: telnet",
	}, func(c *states.Context, a pkg.RemoveArgs) (*states.Change, error) { return remove(c, a, true) })
}

func remove(c *states.Context, a pkg.RemoveArgs, purge bool) (*states.Change, error) {
	h, targets, err := open(c, a.Options, a.Selection, nil)
	if err != nil {
		return nil, err
	}
	present, absent := split(targets, func(t pkg.Target) bool { return h.removable(t, purge) })
	if len(present) == 0 {
		return &states.Change{Comment: allAbsent(targets, purge)}, nil
	}
	change := &states.Change{
		Comment:   fmt.Sprintf("The following packages will be %sd: %s.", removeVerb(purge), sortedNames(present)),
		Predicted: value.NewMap(len(present)), Opaque: true, Effects: effects(states.Remove, states.Package, present),
		Apply:      func() (states.Outcome, error) { return h.applyRemoval(present, absent, purge) },
		Collateral: &states.Collateral{Kind: states.Package, Names: func() ([]string, error) { return h.collateral(present) }},
	}
	for _, t := range present {
		change.Predicted.Set(t.Name, pkg.OldAndNew("", removeVerb(purge)+"d"))
	}
	return change, nil
}

// collateral leaves out the targets that only a pending step would install, which the manager may not know.
func (h *host) collateral(targets []pkg.Target) ([]string, error) {
	installed, _ := split(targets, func(t pkg.Target) bool { return len(h.Removable(h.database, t, false)) > 0 })
	if len(installed) == 0 {
		return nil, nil
	}
	return h.Dependents(installed)
}

func (h *host) removable(t pkg.Target, purge bool) bool {
	// After a pending removal, configuration files may still be there to purge.
	if changes, satisfies := h.pending(t); changes && (satisfies || !purge || h.Family != pkg.Apt) {
		return satisfies
	}
	return len(h.Removable(h.database, t, purge)) > 0
}

func removeVerb(purge bool) string {
	if purge {
		return "purge"
	}
	return "remove"
}

func allAbsent(targets []pkg.Target, purge bool) string {
	switch {
	case purge:
		return "None of the targeted packages are installed or partially installed"
	case slices.ContainsFunc(targets, func(t pkg.Target) bool { return t.Version != "" }):
		return "All specified packages (matching specified versions) are already absent"
	}
	return "All specified packages are already absent"
}

func (h *host) applyRemoval(present, absent []pkg.Target, purge bool) (outcome states.Outcome, err error) {
	if outcome.Changes, err = h.Remove(present, purge); err != nil {
		return outcome, err
	}
	if h.database, err = h.Database(); err != nil {
		return outcome, err
	}
	verb := removeVerb(purge)
	if failed, _ := split(present, func(t pkg.Target) bool { return h.removable(t, purge) }); len(failed) > 0 {
		return outcome, fmt.Errorf("The following packages failed to %s: %s.", verb, sortedNames(failed))
	}
	if outcome.Comment = fmt.Sprintf("All targeted packages were %sd.", verb); len(absent) > 0 {
		outcome.Comment = fmt.Sprintf("The following packages were not installed: %s The following packages were %sd: %s.", sortedNames(absent), verb, sortedNames(present))
	}
	return outcome, nil
}
