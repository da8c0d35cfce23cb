package pkg

import (
	"errors"
	"maps"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkg"
	"brine/states"
)

type uptodateArgs struct {
	Name    string   `arg:"name" doc:"Only a label."`
	Refresh bool     `arg:"refresh" doc:"Fetch the lists first, even in a dry run."`
	Pkgs    pkg.List `arg:"pkgs" doc:"The only packages to upgrade."`
	pkg.Options
}

func uptodateState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.uptodate", Doc: "Ensures that no installed package can be upgraded, except held ones.", Example: "- refresh: True",
	}, uptodate)
}

func uptodate(c *states.Context, a uptodateArgs) (*states.Change, error) {
	h, chosen, err := open(c, a.Options, pkg.Selection{Pkgs: append(pkg.List{}, a.Pkgs...)}, nil)
	if err != nil {
		return nil, err
	}
	if _, err := h.refreshUnless(&a.Refresh); err != nil {
		return nil, err
	}
	var upgrades map[string]string
	// An empty list names no package, where no list stands for all.
	if a.Pkgs == nil || len(chosen) > 0 {
		if upgrades, err = h.Upgrades(pkg.NamesOf(chosen)); err != nil {
			return nil, err
		}
	}
	var outdated []pkg.Target
	predicted := value.NewMap(len(upgrades))
	for _, name := range slices.Sorted(maps.Keys(upgrades)) {
		t := pkg.Target{Name: name, Version: pkg.Latest}
		if _, satisfies := h.pending(t); !satisfies {
			outdated = append(outdated, t)
			predicted.Set(name, pkg.OldAndNew(h.database.Version(name), upgrades[name]))
		}
	}
	if len(outdated) == 0 {
		return states.Unchanged("System is already up-to-date"), nil
	}
	return &states.Change{
		Comment: "System update will be performed", Predicted: predicted, Opaque: true, Effects: effects(states.Update, states.Package, outdated),
		Apply: func() (states.Outcome, error) {
			changes, err := h.Upgrade(pkg.NamesOf(chosen))
			if _, failed := split(outdated, func(t pkg.Target) bool { return changes.Has(t.Name) }); err == nil && len(chosen) > 0 && len(failed) > 0 {
				err = errors.New("The following package(s) failed to update: " + names(failed))
			}
			if err != nil {
				return states.Outcome{Changes: changes}, err
			}
			return states.Outcome{Comment: "Upgrade ran successfully", Changes: changes}, nil
		},
	}, nil
}
