// Package apache holds the states that enable and disable the modules, sites and
// configuration files of Debian's Apache. It may import states, toolplan and modules.
package apache

import (
	"fmt"
	"io/fs"
	"os"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/apache"
	"brine/states"
	"brine/states/toolplan"
)

type args struct {
	Name string `arg:"name,required" doc:"The name, such as rewrite or 000-default."`
}

// States returns the apache_module, apache_site and apache_conf states.
func States() []*states.Func {
	var all []*states.Func
	for _, part := range []apache.Part{apache.Module, apache.Site, apache.Conf} {
		all = append(all, declare(part, true), declare(part, false))
	}
	return all
}

func declare(part apache.Part, on bool) *states.Func {
	wanted := apache.Verb(on) + "d"
	info := function.Info{Name: "apache_" + part.Noun + "." + wanted, Doc: "Make sure that an Apache " + part.Noun + " is " + wanted + "."}
	return states.Declare(info, func(c *states.Context, a args) (*states.Change, error) {
		if err := part.Check(a.Name); err != nil {
			return nil, err
		}
		available, link := part.Paths(a.Name)
		if c.Forecast.Exists(states.Path, link, part.Enabled(a.Name)) == on {
			return states.Unchanged("%s already %s.", a.Name, wanted), nil
		}
		step := toolplan.Step{
			Would:   fmt.Sprintf("Apache %s %s is set to be %s.", part.Noun, a.Name, wanted),
			Changes: value.MapOf("old", a.Name, "new", nil),
			Effects: []states.Effect{{Action: states.Remove, Kind: states.Path, Name: link}},
		}
		if on {
			if _, err := os.Stat(available); !c.Forecast.Exists(states.Path, available, err == nil) {
				return nil, states.Missing("Failed to enable %s Apache %s (%s is not there)", a.Name, part.Noun, available)
			}
			step.Changes = value.MapOf("old", nil, "new", a.Name)
			step.Effects[0].Action, step.Effects[0].File = states.Create, &states.File{Mode: fs.ModeSymlink | fs.ModePerm, Target: available}
		}
		step.Predicted = step.Changes
		return step.By(func() error { return part.Switch(c.Host, a.Name, on) }), nil
	})
}
