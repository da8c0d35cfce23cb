// Package beacons has the functions that list and change a minion's beacons. It
// may import modules, beacon and the packages below them.
package beacons

import (
	"brine/internal/beacon"
	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/modules"
)

// Functions returns the beacons.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "beacons.list", Effect: function.Reads, Doc: "List the beacons."}, list),
		modules.Declare(function.Info{Name: "beacons.list_available", Effect: function.Reads, Doc: "List the kinds of beacon."},
			func(_ *modules.Host, args formArgs) (value.Value, error) { return args.shown(value.Of(beacon.Kinds)) }),
		modules.Declare(function.Info{Name: "beacons.add", Example: "diskusage '[{/: 90%}, {interval: 60}]'",
			Doc: "Start a beacon.\nLike every change, it holds until the minion starts again, unless it is saved."}, add),
		modules.Declare(function.Info{Name: "beacons.modify", Example: "diskusage '[{/: 80%}]'", Doc: "Replace the settings of a beacon."}, modify),
		modules.Declare(function.Info{Name: "beacons.delete", Example: "diskusage", Doc: "Remove a beacon."}, remove),
		modules.Declare(function.Info{Name: "beacons.reset", Doc: "Remove every beacon but those in the pillar."}, reset),
		modules.Declare(function.Info{Name: "beacons.save", Doc: "Write the beacons, apart from those in the pillar, to minion.d/beacons.conf."}, save),
		declareSwitch("enable", "Enabled", true), declareSwitch("disable", "Disabled", false),
		declareBeaconSwitch("enable", "Enabled", true), declareBeaconSwitch("disable", "Disabled", false),
	}
}

type formArgs struct {
	YAML bool `arg:"return_yaml" default:"True" doc:"Give YAML text."`
}

func (a formArgs) shown(beacons value.Value) (value.Value, error) {
	if !a.YAML {
		return beacons, nil
	}
	text, err := yaml.Dump(value.MapOf(beacon.Setting, beacons), yaml.Style{Layout: yaml.LayoutOf(value.Bool(false))})
	return value.String(text), err
}

type listArgs struct {
	formArgs
	Pillar bool `arg:"include_pillar" default:"True" doc:"List those in the pillar."`
	Own    bool `arg:"include_opts" default:"True" doc:"List the others."`
}

func list(h *modules.Host, args listArgs) (value.Value, error) {
	b, err := Open(h)
	if err != nil {
		return nil, err
	}
	beacons := value.NewMap(0)
	if args.Own {
		beacons.Update(b.Own)
	}
	if args.Pillar {
		beacons.Update(b.InPillar.Copy())
	}
	return args.shown(beacons)
}

func save(h *modules.Host, _ modules.NoArgs) (*value.Map, error) {
	return verdict(true, "Beacons saved to %s.", beacon.SavedPath(h.Config)), beacon.Save(h.Config)
}
