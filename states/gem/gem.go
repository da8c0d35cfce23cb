// Package gem holds the states of Ruby's gems. It may import states, toolplan, modules/gem and the packages below them.
package gem

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/gem"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		toolplan.Declare(function.Info{Name: "gem.installed", Doc: "Ensures that a gem is installed.", Example: "- name: rake\n- version: '>= 13'", Lacks: gem.Unsupported}, installed),
		toolplan.Declare(function.Info{Name: "gem.removed", Doc: "Ensures that no version of a gem is installed.", Example: "- name: rake", Lacks: gem.Unsupported}, removed),
	}
}

type gemArgs struct {
	Name string `arg:"name,required" doc:"The gem."`
	gem.Ruby
}

type installedArgs struct {
	gemArgs
	gem.Options
}

var fileNameSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)-(\d\w*(?:\.\w+)+)(?:-.+)?\.gem$`) })

func installed(c *states.Context, a installedArgs) (*states.Change, error) {
	name, version := a.Name, a.Version
	if parts := fileNameSyntax().FindStringSubmatch(filepath.Base(name)); parts != nil {
		name, version = parts[1], parts[2]
	}
	switch found, err := a.Has(c.Host, name, version); {
	case err != nil:
		return nil, err
	case found && strings.ContainsAny(version, "<>"):
		return states.Unchanged("Installed Gem meets version requirements."), nil
	case found:
		return states.Unchanged("Gem is already installed."), nil
	}
	return toolplan.Step{
		Would: fmt.Sprintf("The gem %s would have been installed", a.Name), Did: "Gem was successfully installed",
		Changes: value.MapOf(a.Name, "Installed"), Opaque: true,
	}.By(func() error {
		_, err := a.Install(c.Host, []string{a.Name}, a.Options)
		return err
	}), nil
}

// removable says whether a gem has a version that is not part of Ruby.
func (a gemArgs) removable(c *states.Context) (bool, error) {
	gems, err := a.List(c.Host, "^"+regexp.QuoteMeta(a.Name)+"$")
	return slices.ContainsFunc(gems[a.Name], func(version string) bool { return !strings.HasPrefix(version, "default: ") }), err
}

func removed(c *states.Context, a gemArgs) (*states.Change, error) {
	if found, err := a.removable(c); !found {
		return states.Unchanged("Gem is not installed."), err
	}
	return toolplan.Step{
		Would: fmt.Sprintf("The gem %s would have been removed", a.Name), Did: "Gem was successfully removed.", Changes: value.MapOf(a.Name, "Removed"),
	}.By(func() error {
		out, err := a.Uninstall(c.Host, a.Name)
		if err != nil {
			return err
		}
		// gem succeeds without removing what lies outside its own folder.
		left, err := a.removable(c)
		if left {
			return fmt.Errorf("Could not remove gem: %s", out)
		}
		return err
	}), nil
}
