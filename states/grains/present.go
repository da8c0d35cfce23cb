package grains

import (
	"fmt"

	"brine/internal/value"
	"brine/modules/grains"
	"brine/states"
)

type presentArgs struct {
	pathArgs
	Value value.Value `arg:"value,required" doc:"The grain's value."`
	Force bool        `arg:"force" doc:"Also replace a map or a list, or put one in place of a plain value."`
}

func present(c *states.Context, args presentArgs) (*states.Change, error) {
	g := args.observe(c)
	if g.found && value.Equal(g.value, args.Value) {
		return states.Unchanged("Grain is already set"), nil
	}
	verb, predicted := "added", value.MapOf("new", args.Name)
	if g.found {
		verb, predicted = "changed", value.MapOf("changed", value.MapOf(args.Name, args.Value))
	}
	return g.change(fmt.Sprintf("Grain %s is set to be %s", args.Name, verb), predicted, func(d *grains.Draft) (states.Outcome, error) {
		changes, err := d.Set(grains.SetArgs{Key: args.Name, Value: args.Value, Force: args.Force, Delimiter: args.Delimiter})
		return states.Outcome{Comment: fmt.Sprintf("Set grain %s to %s", args.Name, value.Str(args.Value)), Changes: changes}, err
	})
}

type absentArgs struct {
	pathArgs
	Destructive bool `arg:"destructive" doc:"Delete the key, instead of setting it to None."`
	Force       bool `arg:"force" doc:"Also remove a map or a list."`
}

func absent(c *states.Context, args absentArgs) (*states.Change, error) {
	g := args.observe(c)
	switch {
	case !g.found:
		return states.Unchanged("Grain %s does not exist", args.Name), nil
	case g.value == nil && !args.Destructive:
		return states.Unchanged("Grain is already set"), nil
	}
	would, did := "Value for grain %s is set to be deleted (None)", "Value for grain %s was set to None"
	changes := value.MapOf("grain", args.Name, "value", nil)
	if args.Destructive {
		would, did, changes = "Grain %s is set to be deleted", "Grain %s was deleted", value.MapOf("deleted", args.Name)
	}
	return g.change(fmt.Sprintf(would, args.Name), changes, func(d *grains.Draft) (states.Outcome, error) {
		_, err := d.Set(grains.SetArgs{Key: args.Name, Force: args.Force, Destructive: args.Destructive, Delimiter: args.Delimiter})
		return states.Outcome{Comment: fmt.Sprintf(did, args.Name), Changes: changes}, err
	})
}
