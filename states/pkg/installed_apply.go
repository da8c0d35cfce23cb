package pkg

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules/pkg"
	"brine/states"
)

func (in *installation) apply() (states.Outcome, error) {
	changes := value.NewMap(0)
	outcome := states.Outcome{Changes: changes}
	for _, step := range []func(*value.Map) error{in.installPackages, in.checkInstalled, in.keepFromPurge} {
		if err := step(changes); err != nil {
			return outcome, err
		}
	}
	holdComments, err := in.setHolds(changes)
	if outcome.Comment = in.allInstalled(holdComments); len(in.install)+len(in.reinstall) > 0 {
		outcome.Comment = strings.Join(in.summary(holdComments), "\n")
	}
	return outcome, err
}

func (in *installation) installPackages(changes *value.Map) error {
	targets := slices.Concat(in.install, in.reinstall)
	if len(targets) == 0 {
		return nil
	}
	refreshed, err := in.refreshUnless(in.args.Refresh)
	if err == nil && !refreshed && in.args.Refresh != nil && *in.args.Refresh {
		err = in.refreshIfLacking(targets)
	}
	if err != nil {
		return fmt.Errorf("An error was encountered while installing package(s): %w", err)
	}
	made, err := in.Install(targets, len(in.reinstall) > 0, in.args.Debconf)
	changes.Update(made)
	return err
}

// refreshIfLacking fetches the lists once more if they lack a target, which may have been published during the run.
func (in *installation) refreshIfLacking(targets []pkg.Target) error {
	targets, _ = split(targets, func(t pkg.Target) bool { return t.Source == "" })
	offers, err := in.Offers(pkg.NamesOf(targets))
	if err == nil && slices.ContainsFunc(targets, func(t pkg.Target) bool { return !in.allows(t, offers[t.Name].Versions) }) {
		_, err = in.RefreshNow()
	}
	return err
}

// checkInstalled trusts the database rather than the package manager's exit status.
func (in *installation) checkInstalled(changes *value.Map) (err error) {
	if in.database, err = in.Database(); err != nil {
		return err
	}
	_, failed := split(in.install, func(t pkg.Target) bool {
		if t.Source != "" {
			return changes.Has(t.Name)
		}
		return in.allows(t, in.database.Versions(t.Name, pkg.Installed)) || t.Version == "" && in.database.Provides(t.Name)
	})
	if len(failed) > 0 {
		return errors.New("The following packages failed to install/update: " + withVersions(failed))
	}
	for _, t := range in.reinstall {
		if err := in.findAltered(t); err != nil {
			return err
		}
		if files := in.altered[t.Name]; files != nil {
			return fmt.Errorf("Reinstall was not successful for package %s. The following files could not be remediated: %s", t, strings.Join(files, ", "))
		}
	}
	return nil
}

func (in *installation) keepFromPurge(changes *value.Map) error {
	if len(in.unpurge) == 0 {
		return nil
	}
	if err := in.Keep(pkg.NamesOf(in.unpurge)); err != nil {
		return err
	}
	kept := value.NewMap(len(in.unpurge))
	for _, t := range in.unpurge {
		kept.Set(t.Name, pkg.OldAndNew("purge", "install"))
	}
	changes.Set("purge_desired", kept)
	return nil
}

// setHolds adds a hold to a package's other changes as a further line of old and new, which is Salt's form.
func (in *installation) setHolds(changes *value.Map) (comments []string, err error) {
	if in.args.Hold == nil {
		return nil, nil
	}
	results, err := in.SetHeld(pkg.NamesOf(in.all), *in.args.Hold)
	for _, result := range results {
		comments = append(comments, result.Comment)
		if result.Changes.Len() == 0 {
			continue
		}
		if earlier, found := changes.At(result.Name).(*value.Map); found {
			for _, key := range earlier.Names() {
				lines := value.Str(earlier.At(key)) + "\n" + value.Str(result.Changes.At(key))
				result.Changes.Set(key, value.String(strings.TrimPrefix(lines, "\n")))
			}
		}
		changes.Set(result.Name, result.Changes)
	}
	return comments, err
}

func (in *installation) summary(holdComments []string) (comments []string) {
	const shortList = 20
	switch list := withVersions(in.install); {
	case list == "":
	case len(list) < shortList:
		comments = append(comments, "The following packages were installed/updated: "+list)
	case len(in.install) == 1:
		comments = append(comments, "1 targeted package was installed/updated.")
	default:
		comments = append(comments, fmt.Sprintf("%d targeted packages were installed/updated.", len(in.install)))
	}
	comments = append(comments, holdComments...)
	if len(in.kept) > shortList {
		comments = append(comments, fmt.Sprintf("%d targeted packages were already installed", len(in.kept)))
	} else if len(in.kept) > 0 {
		comments = append(comments, "The following packages were already installed: "+withVersions(in.kept))
	}
	for _, t := range in.reinstall {
		comments = append(comments, fmt.Sprintf("Package %s was reinstalled.", t))
	}
	return comments
}
