// Package npm holds the states of Node's packages. It may import states, toolplan, modules/npm and the packages below them.
package npm

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/modules/npm"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		toolplan.Declare(function.Info{Name: "npm.installed", Doc: "Ensures that Node packages are installed.", Example: "- name: typescript@5"}, installed),
		toolplan.Declare(function.Info{Name: "npm.removed", Doc: "Ensures that a Node package is not installed.", Example: "- name: typescript"}, removed),
		toolplan.Declare(function.Info{Name: "npm.bootstrap", Doc: "Ensures that a project's dependencies are installed.", Example: "- name: /srv/app"}, bootstrap),
	}
}

type installedArgs struct {
	Name string   `arg:"name,required" doc:"NAME, NAME@VERSION, NAME@RANGE, NAME@TAG or a path; or a URL, which is installed on every run."`
	Pkgs []string `arg:"pkgs" doc:"Several packages, in place of name."`
	npm.Place
	ForceReinstall bool `arg:"force_reinstall" doc:"Install again what is there."`
}

func installed(c *states.Context, a installedArgs) (*states.Change, error) {
	if len(a.Pkgs) == 0 {
		a.Pkgs = []string{a.Name}
	}
	var satisfying, missing, shown []string
	for _, spec := range a.Pkgs {
		found, err := a.Satisfying(c.Host, spec)
		if err != nil {
			return nil, err
		}
		if satisfying = append(satisfying, found); found == "" || a.ForceReinstall {
			missing, shown = append(missing, spec), append(shown, fetch.Redact(spec))
		}
	}
	if len(missing) == 0 {
		return states.Unchanged("Package(s) '%s' satisfied by %s", strings.Join(a.Pkgs, ", "), strings.Join(satisfying, ", ")), nil
	}
	names, changes := strings.Join(shown, ", "), value.MapOf("old", []string{}, "new", shown)
	return toolplan.Step{
		Would: fmt.Sprintf("NPM package(s) '%s' are set to be installed", names), Did: fmt.Sprintf("Package(s) '%s' successfully installed", names),
		Predicted: changes, Changes: changes, Opaque: true,
	}.By(func() error {
		if _, err := a.Install(c.Host, missing); err != nil {
			return fmt.Errorf("Error installing '%s': %w", names, err)
		}
		return nil
	}), nil
}

type removedArgs struct {
	Name string `arg:"name,required" doc:"The package."`
	npm.Place
}

func removed(c *states.Context, a removedArgs) (*states.Change, error) {
	if version, err := a.Version(c.Host, a.Name); version == "" {
		return states.Unchanged("Package '%s' is not installed", a.Name), err
	}
	return toolplan.Step{
		Would: fmt.Sprintf("Package '%s' is set to be removed", a.Name), Did: fmt.Sprintf("Package '%s' was successfully removed", a.Name),
		Changes: value.MapOf(a.Name, "Removed"),
	}.By(func() error { return a.Uninstall(c.Host, a.Name) }), nil
}

type bootstrapArgs struct {
	Name string `arg:"name,required" doc:"The project's folder."`
	User string `arg:"user" doc:"The user to run as."`
	npm.Noise
}

// bootstrap leaves the comparison to npm, which alone knows the whole tree.
func bootstrap(c *states.Context, a bootstrapArgs) (*states.Change, error) {
	manifest := filepath.Join(a.Name, "package.json")
	if _, err := os.Stat(manifest); err != nil {
		return nil, fmt.Errorf("Error Bootstrapping '%s': %w", a.Name, err)
	}
	const idle = "Directory is already bootstrapped"
	place := npm.Place{Dir: a.Name, User: a.User}
	change := &states.Change{Comment: a.Name + " is set to be bootstrapped", Opaque: true, Apply: func() (states.Outcome, error) {
		if report, err := place.Install(c.Host, nil, a.Options()...); err != nil || !npm.Altered(report) {
			return states.Outcome{Comment: idle}, err
		}
		return states.Outcome{Comment: "Directory was successfully bootstrapped", Changes: value.MapOf(a.Name, "Bootstrapped")}, nil
	}}
	if _, rewritten := c.Forecast.Lookup(states.Path, manifest); rewritten {
		return change, nil
	}
	report, err := place.Rehearse(c.Host)
	if err != nil || !npm.Altered(report) {
		return states.Unchanged(idle), err
	}
	change.Predicted = value.MapOf("old", []string{}, "new", report)
	return change, nil
}
