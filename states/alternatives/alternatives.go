// Package alternatives holds the states that register and choose alternatives.
// It may import states, fileplan and modules.
package alternatives

import (
	"io/fs"
	"path/filepath"

	"brine/internal/function"
	"brine/modules/alternatives"
	"brine/states"
)

// kind is a generic name. The Detail of an effect is its alternatives.Group.
const kind states.Kind = "alternatives"

// States returns the alternatives states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "alternatives.install", Doc: "Make sure that a path is a candidate for a generic name. One that is keeps its priority.",
			Example: "editor:\n  alternatives.install:\n    - link: /usr/bin/editor\n    - path: /bin/nano\n    - priority: 40",
		}, install),
		states.Declare(function.Info{
			Name: "alternatives.remove", Doc: "Make sure that a path is no candidate.", Example: "editor:\n  alternatives.remove:\n    - path: /bin/nano",
		}, remove),
		states.Declare(function.Info{
			Name: "alternatives.set", Doc: "Make sure that a candidate is the chosen one.", Example: "editor:\n  alternatives.set:\n    - path: /bin/nano",
		}, set),
		states.Declare(function.Info{Name: "alternatives.auto", Doc: "Make sure that the priorities choose.", Example: "editor:\n  alternatives.auto"}, auto),
	}
}

// find returns a group as earlier states leave it.
func find(c *states.Context, n alternatives.Named) (alternatives.Group, error) {
	if effect, pending := c.Forecast.Lookup(kind, string(n.Name)); pending {
		return effect.Detail.(alternatives.Group), nil
	}
	return n.Read()
}

// effects describes a step that leaves a group as g, in which the priorities then choose unless it is manual.
func effects(n alternatives.Named, g alternatives.Group) []states.Effect {
	if !g.Manual {
		g.Current = g.Best()
	}
	all := []states.Effect{{Action: states.Update, Kind: kind, Name: string(n.Name), Detail: g}}
	for _, link := range [][2]string{{n.Switch(), g.Current}, {filepath.Clean(g.Link), n.Switch()}} {
		effect := states.Effect{Action: states.Remove, Kind: states.Path, Name: link[0]}
		if g.Current != "" {
			effect.Action, effect.File = states.Update, &states.File{Mode: fs.ModeSymlink | fs.ModePerm, User: "root", Group: "root", Target: link[1]}
		}
		all = append(all, effect)
	}
	return all
}
