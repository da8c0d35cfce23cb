// Package timezone holds the state that sets the host's time zone. It may import states, fileplan and modules.
package timezone

import (
	"strings"

	"brine/internal/function"
	"brine/modules/timezone"
	"brine/states"
	"brine/states/fileplan"
)

const hardwareClock states.Kind = "hardware clock"

type systemArgs struct {
	Name string `arg:"name,required" doc:"A zone, such as Europe/Berlin."`
	UTC  bool   `arg:"utc" default:"True" doc:"Let the hardware clock run in UTC. If false, it is left alone."`
}

// States returns the timezone states.
func States() []*states.Func {
	return []*states.Func{states.Declare(function.Info{
		Name: "timezone.system", Doc: "Make sure that the host is in a time zone.", Example: "Europe/Berlin:\n  timezone.system",
	}, system)}
}

func system(c *states.Context, a systemArgs) (*states.Change, error) {
	zone, err := timezone.Find(a.Name)
	if err != nil {
		return nil, states.Missing("Unable to compare desired timezone '%s' to system timezone: %w", a.Name, err)
	}
	clock, err := timezone.HardwareClock()
	if err != nil {
		return nil, err
	}
	plan := fileplan.New(c)
	if err := planZone(plan, zone); err != nil {
		return nil, err
	}
	var would, did []string
	if !plan.Empty() {
		would, did = []string{"Timezone " + a.Name + " needs to be set"}, []string{"Set timezone " + a.Name}
	}
	if _, pending := c.Forecast.Lookup(hardwareClock, "UTC"); a.UTC && clock != "UTC" && !pending {
		plan.Do(func() error { return timezone.SetHardwareClock(c.Host, "UTC") }, states.Effect{Action: states.Update, Kind: hardwareClock, Name: "UTC"})
		plan.Report("utc", true)
		would, did = append(would, "UTC needs to be set to True"), append(did, "Set UTC to True")
	}
	switch {
	case !plan.Empty():
		return plan.Announce(strings.Join(would, ", "), strings.Join(did, ", ")), nil
	case a.UTC:
		return states.Unchanged("Timezone %s already set, UTC already set to %[1]s", a.Name), nil
	}
	return states.Unchanged("Timezone %s already set", a.Name), nil
}

// planZone compares the rules, so that another name for the same zone is no change.
func planZone(plan *fileplan.Plan, zone timezone.Zone) error {
	current, err := plan.Stat(timezone.Localtime)
	if err != nil {
		return err
	}
	if current.IsFile() {
		if same, err := current.Holds(fileplan.Text(zone.Rules)); same || err != nil {
			return err
		}
	}
	link, err := plan.Lstat(timezone.Localtime)
	if err != nil {
		return err
	}
	plan.Symlink(link, zone.Path, fileplan.Perms{})
	plan.Report("timezone", zone.Name)
	for _, record := range zone.Records() {
		if _, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: record.Path}, Apply: record.Edit}); err != nil {
			return err
		}
	}
	return nil
}
