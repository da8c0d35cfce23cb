package pkg

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkg"
	"brine/states"
)

type heldArgs struct {
	pkg.Selection
	Replace bool `arg:"replace" doc:"Release every other package that is held."`
}

func heldState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.held", Example: "- pkgs:\n  - linux-image-amd64",
		Doc: "Ensures that packages are held at the versions that they have. A package that has another version than the one named is an error.",
	}, func(c *states.Context, a heldArgs) (*states.Change, error) {
		h, targets, err := open(c, pkg.Options{Normalize: true}, a.Selection, nil)
		if err != nil {
			return nil, err
		}
		if len(targets) == 0 && !a.Replace {
			return states.Unchanged("No packages to be held provided"), nil
		}
		if _, other := split(targets, h.hasVersion); len(other) > 0 {
			return nil, states.Missing("A hold keeps the installed version, and these are not installed: %s; use pkg.installed with hold: True", withVersions(other))
		}
		_, free := split(targets, h.held)
		var others []pkg.Target
		if a.Replace {
			names := pkg.NamesOf(targets)
			_, others = split(h.holds(), func(t pkg.Target) bool { return slices.Contains(names, t.Name) })
		}
		return h.holdChange(free, others), nil
	})
}

type unheldArgs struct {
	pkg.Selection
	All bool `arg:"all" doc:"Release every package that is held."`
}

func unheldState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.unheld", Doc: "Ensures that packages are not held, or not at the versions named.", Example: "- name: nginx",
	}, func(c *states.Context, a unheldArgs) (*states.Change, error) {
		if a.All {
			a.Selection = pkg.Selection{Pkgs: pkg.List{}}
		}
		h, targets, err := open(c, pkg.Options{Normalize: true}, a.Selection, nil)
		switch {
		case err != nil:
			return nil, err
		case a.All:
			targets = h.holds()
		case len(targets) == 0:
			return states.Unchanged("No packages to be unheld provided"), nil
		}
		held, _ := split(targets, func(t pkg.Target) bool { return h.held(t) && h.hasVersion(t) })
		return h.holdChange(nil, held), nil
	})
}

func (h *host) hasVersion(t pkg.Target) bool {
	if changes, satisfies := h.pending(t); changes && t.Version != "" {
		return satisfies
	}
	return t.Version == "" || h.allows(t, h.database.Versions(t.Name, pkg.Installed))
}

func (h *host) held(t pkg.Target) bool {
	return h.c.Forecast.Exists(hold, t.Name, h.database.Held(t.Name))
}

func (h *host) holds() (targets []pkg.Target) {
	for _, name := range h.database.Holds() {
		if t := (pkg.Target{Name: name}); h.held(t) {
			targets = append(targets, t)
		}
	}
	return targets
}

func holdEffects(targets []pkg.Target, held bool) []states.Effect {
	if held {
		return effects(states.Create, hold, targets)
	}
	return effects(states.Remove, hold, targets)
}

func holdPredictions(targets []pkg.Target, held bool) (comments []string) {
	word := "unheld"
	if held {
		word = "held"
	}
	for _, t := range targets {
		comments = append(comments, fmt.Sprintf("The following package would be %s: %s", word, t.Name))
	}
	return comments
}

func (h *host) holdChange(toHold, toRelease []pkg.Target) *states.Change {
	if len(toHold)+len(toRelease) == 0 {
		return states.Unchanged("No changes made")
	}
	return &states.Change{
		Comment: strings.Join(slices.Concat(holdPredictions(toHold, true), holdPredictions(toRelease, false)), "\n"),
		Effects: slices.Concat(holdEffects(toHold, true), holdEffects(toRelease, false)),
		Apply: func() (states.Outcome, error) {
			results, err := h.SetHeld(pkg.NamesOf(toHold), true)
			if err == nil {
				var released []pkg.HoldResult
				released, err = h.SetHeld(pkg.NamesOf(toRelease), false)
				results = append(results, released...)
			}
			return holdOutcome(results), err
		},
	}
}

func holdOutcome(results []pkg.HoldResult) states.Outcome {
	var comments []string
	changes := value.NewMap(len(results))
	for _, result := range results {
		comments = append(comments, result.Comment)
		changes.Set(result.Name, value.Of(result))
	}
	return states.Outcome{Comment: strings.Join(comments, "\n"), Changes: changes}
}
