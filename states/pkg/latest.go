package pkg

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/modules/pkg"
	"brine/states"
)

type latestArgs struct {
	Name    string   `arg:"name" doc:"The package. It does not count if pkgs is given."`
	Pkgs    pkg.List `arg:"pkgs" doc:"Several packages."`
	Debconf string   `arg:"debconf" doc:"apt: the URL or path of answers for debconf, which are set first."`
	offerArgs
}

func latestState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.latest", Lacks: []string{"sources"}, Example: "- pkgs:\n  - openssl\n  - ca-certificates",
		Doc: "Ensures that packages are installed in the newest versions on offer.\nTo know those, even a dry run fetches the lists, unless refresh is False.",
	}, latest)
}

// listLimit is the most names that a comment of pkg.latest lists.
const listLimit = 10

func latest(c *states.Context, a latestArgs) (*states.Change, error) {
	h, targets, err := open(c, a.Options, pkg.Selection{Name: a.Name, Pkgs: a.Pkgs}, nil)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return states.Unchanged("No packages to install provided"), nil
	}
	outdated, current, err := h.findOutdated(targets, a)
	switch {
	case err != nil:
		return nil, err
	case len(outdated) > 0:
		return &states.Change{
			Comment: h.predictLatest(outdated, current), Opaque: true, Effects: effects(states.Create, states.Package, outdated),
			Apply: func() (states.Outcome, error) { return h.applyLatest(outdated, current, a) },
		}, nil
	case len(targets) > listLimit:
		return states.Unchanged("All %d packages are up-to-date.", len(targets)), nil
	case len(targets) > 1:
		return states.Unchanged("All packages are up-to-date (%s).", sortedNames(targets)), nil
	}
	return states.Unchanged("Package %s is already up-to-date", targets[0].Name), nil
}

func (h *host) findOutdated(targets []pkg.Target, a latestArgs) (outdated, current []pkg.Target, err error) {
	var newer map[string]string
	if _, err = h.refreshUnless(a.Refresh); err == nil {
		newer, err = h.Newer(pkg.NamesOf(targets))
	}
	if err != nil {
		return nil, nil, states.Missing("An error was encountered while checking the newest available version of package(s): %w", err)
	}
	var unknown []string
	for _, t := range targets {
		t = pkg.Target{Name: t.Name, Version: pkg.Latest}
		changes, satisfies := h.pending(t)
		absent := h.database.Version(t.Name) == ""
		provided := absent && h.database.Provides(t.Name) && (a.ResolveCapabilities || newer[t.Name] == "")
		switch effect, _ := h.c.Forecast.Lookup(states.Package, t.Name); {
		// A step that names no version brings the newest.
		case satisfies, effect.Action == states.Create && effect.Detail == "", provided, absent && a.OnlyUpgrade:
			current = append(current, t)
		case changes, newer[t.Name] != "":
			outdated = append(outdated, t)
		case absent:
			unknown = append(unknown, fmt.Sprintf("No information found for '%s'.", t.Name))
		default:
			current = append(current, t)
		}
	}
	if len(unknown) > 0 {
		return nil, nil, states.Missing("%s", strings.Join(unknown, " "))
	}
	return outdated, current, nil
}

func (h *host) predictLatest(outdated, current []pkg.Target) string {
	comment := "The following packages would be installed/upgraded: " + sortedNames(outdated)
	switch {
	case len(current) == 0:
		return comment
	case len(current) > listLimit:
		return fmt.Sprintf("%s\n%d packages are already up-to-date", comment, len(current))
	}
	var words []string
	for _, name := range slices.Sorted(slices.Values(pkg.NamesOf(current))) {
		words = append(words, fmt.Sprintf("%s (%s)", name, h.database.Version(name)))
	}
	return comment + "\nThe following packages are already up-to-date: " + strings.Join(words, ", ")
}

func (h *host) applyLatest(outdated, current []pkg.Target, a latestArgs) (states.Outcome, error) {
	changes, err := h.Install(outdated, false, a.Debconf)
	outcome := states.Outcome{Changes: changes, Comment: "The following packages were successfully installed/upgraded: " + sortedNames(outdated)}
	if _, failed := split(outdated, func(t pkg.Target) bool { return changes.Has(t.Name) }); err == nil && len(failed) > 0 {
		err = errors.New("The following packages failed to update: " + sortedNames(failed))
	}
	switch {
	case err != nil:
		outcome.Comment = ""
	case len(current) > listLimit:
		outcome.Comment += fmt.Sprintf(" %d packages were already up-to-date", len(current))
	case len(current) > 0:
		outcome.Comment += " The following packages were already up-to-date: " + sortedNames(current)
	}
	return outcome, err
}
