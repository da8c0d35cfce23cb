// Package pkgrepo holds the states of package repositories. It may import
// states, fileplan, modules/pkgrepo and the packages below them.
package pkgrepo

import (
	"brine/modules/pkgrepo"
	"brine/states"
	"brine/states/fileplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{managedState(), absentState()}
}

type repoArgs struct {
	Name string `arg:"name,required" doc:"A line of sources.list for apt, and an id for dnf."`
	pkgrepo.Args
}

// forecastReader reads files as the pending steps of a dry run would leave them.
func forecastReader(c *states.Context) pkgrepo.Reader {
	return func(path string) (string, error) {
		entry, err := fileplan.New(c).Stat(path)
		if err != nil || !entry.IsFile() {
			return "", err
		}
		return entry.Text()
	}
}

func effectsOf(files []pkgrepo.File) []states.Effect {
	effects := make([]states.Effect, len(files))
	for i, file := range files {
		effects[i] = states.Effect{Action: states.Remove, Kind: states.Path, Name: file.Path}
		if !file.Removed() {
			effects[i].Action, effects[i].File = states.Update, &states.File{Mode: 0o644, User: "root", Group: "root", Open: fileplan.Text(file.Content).Open}
		}
	}
	return effects
}

const caveat = "This may cause pkg states to behave differently than stated if this action is repeated without test=True, due to the differences in the configured repositories."
