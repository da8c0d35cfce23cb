package pkg

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkg"
	"brine/states"
	"brine/states/fileplan"
)

// offerArgs are the parameters of the states that take packages from repositories.
type offerArgs struct {
	Refresh             *bool `arg:"refresh" doc:"Whether the lists are fetched before they are needed. That happens once in a run, and again if a repository has changed."`
	ResolveCapabilities bool  `arg:"resolve_capabilities" doc:"Count a name as installed if another package provides it, even if it is also a package of its own."`
	pkg.Options
}

type installedArgs struct {
	pkg.InstallArgs
	offerArgs
	Hold            *bool        `arg:"hold" doc:"Whether the packages are held. If not given, that is left as it is."`
	AllowUpdates    bool         `arg:"allow_updates" doc:"Accept an installed version that is newer than the one named."`
	Verify          verification `arg:"pkg_verify" doc:"Reinstall packages whose files were altered. Instead of True, a list may give ignore_types and verify_options, as for pkg.verify."`
	SkipSuggestions bool         `arg:"skip_suggestions" doc:"Do not look for similar names, which apt and dnf never do."`
}

func installedState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkg.installed", Lacks: []string{"downloadonly", "download_only"},
		Doc:     "Ensures that packages are installed, in the versions named. It upgrades nothing that is satisfactory.",
		Example: "- pkgs:\n  - nginx\n  - redis: '>=7'",
	}, installed)
}

// installation sorts the targets of pkg.installed by what they need.
type installation struct {
	*host
	args                          installedArgs
	all, install, reinstall, kept []pkg.Target
	unpurge, rehold               []pkg.Target
	altered                       map[string][]string // the files that pkg_verify found, by package
}

func installed(c *states.Context, a installedArgs) (*states.Change, error) {
	h, targets, err := open(c, a.Options, a.Selection, a.Sources)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return states.Unchanged("No packages to install provided"), nil
	}
	in := &installation{host: h, args: a, all: targets, altered: map[string][]string{}}
	if err := in.sort(); err != nil {
		return nil, err
	}
	if len(in.install)+len(in.reinstall)+len(in.unpurge)+len(in.rehold) == 0 {
		return &states.Change{Comment: in.allInstalled(in.holdComments())}, nil
	}
	return in.change(), nil
}

func (in *installation) sort() error {
	newer, err := in.newerOfLatest()
	if err != nil {
		return err
	}
	for _, t := range in.all {
		satisfied, err := in.satisfied(t, newer)
		if err == nil && satisfied && !in.args.Reinstall {
			err = in.findAltered(t)
		}
		switch {
		case err != nil:
			return err
		case !satisfied:
			in.install = append(in.install, t)
		case in.args.Reinstall || in.altered[t.Name] != nil:
			in.reinstall = append(in.reinstall, t)
		default:
			in.kept = append(in.kept, t)
		}
	}
	in.unpurge, _ = split(in.kept, func(t pkg.Target) bool { return in.database.ToPurge(t.Name) })
	if in.args.Hold != nil {
		_, in.rehold = split(in.all, func(t pkg.Target) bool { return in.held(t) == *in.args.Hold })
	}
	return nil
}

// newerOfLatest looks up the installed targets whose version is "latest".
func (in *installation) newerOfLatest() (map[string]string, error) {
	latest, _ := split(in.all, func(t pkg.Target) bool { return t.Version == pkg.Latest && in.database.Version(t.Name) != "" })
	if len(latest) == 0 {
		return nil, nil
	}
	if _, err := in.refreshUnless(in.args.Refresh); err != nil {
		return nil, err
	}
	return in.Newer(pkg.NamesOf(latest))
}

func (in *installation) satisfied(t pkg.Target, newer map[string]string) (bool, error) {
	if in.args.AllowUpdates {
		t.Constraint = t.Constraint.OrNewer()
	}
	if changes, satisfies := in.pending(t); changes {
		return satisfies, nil
	}
	versions := in.database.Versions(t.Name, pkg.Installed)
	switch {
	case len(versions) == 0 && in.args.OnlyUpgrade:
		return true, nil
	case len(versions) == 0:
		return in.provided(t, in.args.ResolveCapabilities)
	case t.Source != "":
		version, err := in.SourceVersion(t)
		if errors.Is(err, fs.ErrNotExist) {
			err = states.Missing("%w", err)
		}
		return slices.Contains(versions, version), fileplan.MissingIfUnreachable(err)
	}
	return newer[t.Name] == "" && in.allows(t, versions), nil
}

// provided says whether an installed package stands for a target: for a virtual package, or for any if asked to.
func (h *host) provided(t pkg.Target, evenIfReal bool) (bool, error) {
	if t.Version != "" || t.Source != "" || !h.database.Provides(t.Name) {
		return false, nil
	}
	if evenIfReal {
		return true, nil
	}
	offers, err := h.Offers([]string{t.Name})
	return offers[t.Name].Candidate == "", err
}

func (in *installation) allInstalled(more []string) string {
	comment := "All specified packages are already installed"
	if slices.ContainsFunc(in.all, func(t pkg.Target) bool { return t.Version != "" }) {
		comment += " and are at the desired version"
	}
	return strings.Join(append([]string{comment}, more...), ".\n")
}

// holdComments says what the hold argument asks of each target.
func (in *installation) holdComments() (comments []string) {
	for _, t := range in.all {
		switch hold := in.args.Hold; {
		case hold == nil:
		case in.held(t) == *hold:
			comments = append(comments, pkg.HoldKept(t.Name, *hold))
		case *hold:
			comments = append(comments, "Package "+t.Name+" is set to be held.")
		default:
			comments = append(comments, "Package "+t.Name+" is set not to be held.")
		}
	}
	return comments
}

func (in *installation) change() *states.Change {
	change := &states.Change{Predicted: value.NewMap(0), Apply: in.apply, Opaque: len(in.install)+len(in.reinstall) > 0}
	var comments []string
	predict := func(targets []pkg.Target, verb string) {
		for _, t := range targets {
			change.Predicted.Set(t.Name, pkg.OldAndNew("", "installed"))
		}
		if len(targets) > 0 {
			comments = append(comments, fmt.Sprintf("The following packages would %s: %s", verb, names(targets)))
		}
	}
	predict(in.install, "be installed/updated")
	predict(in.unpurge, "have their selection status changed from 'purge' to 'install'")
	predict(in.reinstall, "be reinstalled")
	for _, t := range in.reinstall {
		if files := in.altered[t.Name]; files != nil {
			comments = append(comments, fmt.Sprintf("These files of %s have been altered: %s", t.Name, strings.Join(files, ", ")))
		}
	}
	change.Comment, change.Effects = strings.Join(comments, "\n"), effects(states.Create, states.Package, in.install)
	if in.args.Hold != nil {
		change.Effects = append(change.Effects, holdEffects(in.rehold, *in.args.Hold)...)
		if len(comments) == 0 {
			change.Comment = in.allInstalled(in.holdComments())
		}
	}
	return change
}
