// Package grains has the states that keep grains in the grains file. It may
// import states, modules/grains and the packages below them.
package grains

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/grains"
	"brine/states"
)

// States returns the grains.* states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "grains.present", Doc: "Give a grain a value.",
			Example: "site:room:\n  grains.present:\n    - value: 12"}, present),
		states.Declare(function.Info{Name: "grains.absent", Doc: "Set a grain to None, or delete it.",
			Example: "rack:\n  grains.absent:\n    - destructive: True"}, absent),
		states.Declare(function.Info{Name: "grains.exists", Doc: "Fail unless a grain is there.", Effect: function.Pure,
			Example: "rack:\n  grains.exists"}, exists),
		states.Declare(function.Info{Name: "grains.list_present", Doc: "Keep items in a grain that is a list, and make the list if need be.",
			Example: "roles:\n  grains.list_present:\n    - value: [web, cache]"}, listPresent),
		states.Declare(function.Info{Name: "grains.list_absent", Doc: "Keep items out of a grain that is a list.",
			Example: "roles:\n  grains.list_absent:\n    - value: cache"}, listAbsent),
		states.Declare(function.Info{Name: "grains.append", Doc: "Keep an item in a grain that is there already.",
			Example: "roles:\n  grains.append:\n    - value: web"}, appendItem),
	}
}

// kind is a top-level grain. The Detail of its effect is the value that it would have.
const kind states.Kind = "grain"

type pathArgs struct {
	Name      string `arg:"name,required" doc:"The grain's key, which may be nested."`
	Delimiter string `arg:"delimiter" default:":" doc:"What separates nested keys."`
}

func (args pathArgs) path() grains.Path {
	return grains.Path{Key: args.Name, Delimiter: args.Delimiter}
}

// grain is the grain that a state is about, as earlier states would leave it.
type grain struct {
	*states.Context
	draft *grains.Draft
	path  grains.Path
	value value.Value
	found bool
}

func (args pathArgs) observe(c *states.Context) *grain {
	g := &grain{Context: c, draft: &grains.Draft{Grains: value.NewMap(1)}, path: args.path()}
	top, found := c.Grains().Get(g.path.Top())
	if effect, pending := c.Forecast.Lookup(kind, g.path.Top()); pending {
		top, _ = effect.Detail.(value.Value)
		found = effect.Action != states.Remove
	}
	if found {
		g.draft.Grains.Set(g.path.Top(), value.Copy(top))
	}
	g.value, g.found = g.draft.Get(g.path)
	g.value = value.Copy(g.value)
	return g
}

// change tries edit on the draft, so that a dry run fails where the real one would.
func (g *grain) change(comment string, predicted *value.Map, edit func(*grains.Draft) (states.Outcome, error)) (*states.Change, error) {
	if _, err := edit(g.draft); err != nil {
		return nil, err
	}
	if g.Config.Map("grains").Has(g.path.Top()) && !g.Config.Bool("grains_deep_merge") {
		g.Warn("The grain " + g.path.Top() + " is also in the minion's configuration, which wins over the grains file. Remove it there.")
	}
	effect := states.Effect{Action: states.Remove, Kind: kind, Name: g.path.Top()}
	if top, found := g.draft.Grains.Get(g.path.Top()); found {
		effect.Action, effect.Detail = states.Update, top
	}
	apply := func() (outcome states.Outcome, err error) {
		err = grains.Edit(g.Host, func(d *grains.Draft) (err error) {
			outcome, err = edit(d)
			return err
		})
		if err != nil {
			return states.Outcome{}, err
		}
		return outcome, nil
	}
	return &states.Change{Comment: comment, Predicted: predicted, Apply: apply, Effects: []states.Effect{effect}}, nil
}

func exists(c *states.Context, args pathArgs) (*states.Change, error) {
	if !args.observe(c).found {
		return nil, states.Missing("Grain does not exist")
	}
	return states.Unchanged("Grain exists"), nil
}
