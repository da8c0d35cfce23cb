// Package locale holds the states that generate locales and set the host's own. It may import states, fileplan and modules.
package locale

import (
	"fmt"

	"brine/internal/function"
	"brine/modules/locale"
	"brine/states"
	"brine/states/fileplan"
)

const kind states.Kind = "locale"

type args struct {
	Name locale.Name `arg:"name,required" doc:"A locale, such as en_US.UTF-8."`
}

// States returns the locale states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "locale.system", Doc: "Make sure that the host has a locale as its own.", Example: "en_US.UTF-8:\n  locale.system"}, system),
		states.Declare(function.Info{Name: "locale.present", Doc: "Make sure that a locale can be used.", Example: "en_US.UTF-8:\n  locale.present"}, present),
	}
}

func system(c *states.Context, a args) (*states.Change, error) {
	plan := fileplan.New(c)
	if _, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: locale.File(c.Host)}, Create: true, Apply: a.Name.Choose}); err != nil {
		return nil, fmt.Errorf("Failed to set system locale: %w", err)
	}
	if plan.Empty() {
		return states.Unchanged("System locale %s already set", a.Name), nil
	}
	plan.Report("locale", a.Name)
	return plan.Announce(fmt.Sprintf("System locale %s needs to be set", a.Name), fmt.Sprintf("Set system locale %s", a.Name)), nil
}

func present(c *states.Context, a args) (*states.Change, error) {
	available, err := locale.Available(c.Host, a.Name)
	if err != nil {
		return nil, err
	}
	if c.Forecast.Exists(kind, a.Name.Key(), available) {
		return states.Unchanged("Locale %s is already present", a.Name), nil
	}
	recipe, err := locale.RecipeFor(a.Name)
	if err != nil {
		return nil, states.Missing("Failed to generate locale %s: %w", a.Name, err)
	}
	plan := fileplan.New(c)
	if recipe.Wish != nil {
		if _, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: locale.Wishes}, Apply: recipe.Wish}); err != nil {
			return nil, err
		}
	}
	plan.Do(func() error { return recipe.Compile(c.Host) }, states.Effect{Action: states.Create, Kind: kind, Name: a.Name.Key()})
	plan.Report("locale", a.Name)
	return plan.Announce(fmt.Sprintf("Locale %s needs to be generated", a.Name), fmt.Sprintf("Generated locale %s", a.Name)), nil
}
