// Package beacon has the states that keep a minion's beacons. It may import
// states, modules and the packages below them.
package beacon

import (
	"slices"

	"brine/internal/beacon"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/beacons"
	"brine/states"
)

// States returns the beacon.* states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "beacon.present", Example: "- beacon_module: diskusage\n- /var: 90%\n- interval: 300\n- save: True",
			Doc: "Keep a beacon running."}, present),
		states.Declare(function.Info{Name: "beacon.absent", Doc: "Keep a beacon from running."}, absent),
		declareSwitch("enabled", "Enabled", true), declareSwitch("disabled", "Disabled", false),
	}
}

type nameArgs struct {
	Name string `arg:"name,required" doc:"The beacon."`
}

type keptArgs struct {
	nameArgs
	Save bool `arg:"save" doc:"Keep the beacons when the minion starts again."`
}

type presentArgs struct {
	keptArgs
	Settings *value.Map `arg:"kwargs,keywords" doc:"The beacon's settings."`
}

// edit is the step to a beacon's wanted settings, which are None for no beacon.
type edit struct {
	keptArgs
	settings    value.Value
	would, done string
	changes     *value.Map // nil if the beacon is as wanted
}

func (e edit) change(c *states.Context, b beacons.Book) (*states.Change, error) {
	if e.changes == nil {
		if saved, err := beacon.IsSaved(c.Config, b.Own); !e.Save || saved {
			return states.Unchanged("%s", e.done), nil
		} else if err != nil {
			return nil, err
		}
		e.would, e.changes = e.done, value.MapOf(e.Name, "saved")
	} else if err := b.Allows(e.Name, e.settings); err != nil {
		return nil, err
	}
	if e.Save {
		e.would, e.done = e.would+"\nBeacon "+e.Name+" would be saved", e.done+"\nBeacon "+e.Name+" saved"
	}
	return &states.Change{Comment: e.would, Predicted: e.changes, Apply: func() (_ states.Outcome, err error) {
		if !value.Equal(b.At(e.Name), e.settings) {
			err = beacon.Put(c.Host, e.Name, e.settings)
		}
		if err == nil && e.Save {
			err = beacon.Save(c.Config)
		}
		if err != nil {
			return states.Outcome{}, err
		}
		return states.Outcome{Comment: e.done, Changes: e.changes}, nil
	}}, nil
}

func present(c *states.Context, args presentArgs) (*states.Change, error) {
	b, err := beacons.Open(c.Host)
	if err != nil {
		return nil, err
	}
	name, settings := args.Name, value.NewList()
	for key, v := range args.Settings.All() {
		settings.Items = append(settings.Items, value.MapOf(value.Str(key), value.Copy(v)))
	}
	e := edit{keptArgs: args.keptArgs, settings: settings, done: "Job " + name + " in correct state"}
	if old := b.At(name); old == nil {
		e.would, e.done, e.changes = "Beacon: "+name+" would be added.", "Adding "+name+" to beacons", value.MapOf(name, "added")
	} else if !value.Equal(old, settings) {
		e.would, e.done, e.changes = "Beacon: "+name+" would be modified.", "Modifying "+name+" in beacons", beacons.Changes(old, settings)
	}
	return e.change(c, b)
}

// absent takes the settings of present too, which trees leave in place when they turn one state into the other.
func absent(c *states.Context, args presentArgs) (*states.Change, error) {
	b, err := beacons.Open(c.Host)
	if err != nil {
		return nil, err
	}
	name := args.Name
	e := edit{keptArgs: args.keptArgs, done: name + " not configured in beacons"}
	if b.At(name) != nil {
		e.would, e.done, e.changes = "Beacon: "+name+" would be deleted.", "Removed "+name+" from beacons", value.MapOf(name, "removed")
	}
	return e.change(c, b)
}

func isOn(settings value.Value) bool {
	return !slices.ContainsFunc(value.Listed(settings), func(item value.Value) bool {
		part, _ := item.(*value.Map)
		return part.Has(beacon.Switch) && !value.Truth(part.At(beacon.Switch))
	})
}

func declareSwitch(word, done string, on bool) *states.Func {
	info := function.Info{Name: "beacon." + word, Doc: "Keep a beacon " + word + "."}
	return states.Declare(info, func(c *states.Context, args nameArgs) (*states.Change, error) {
		b, err := beacons.Open(c.Host)
		name, old := args.Name, b.At(args.Name)
		if err != nil || old == nil {
			return states.Unchanged("%s not a configured beacon", name), err
		}
		if isOn(old) == on {
			return states.Unchanged("Job %s in correct state", name), nil
		}
		return edit{keptArgs{nameArgs: args}, beacons.Switched(old, on),
			"Beacon " + name + " would be " + word + ".", done + " beacon " + name + ".", value.MapOf(name, word)}.change(c, b)
	})
}
