// Package environ holds the state that sets the environment of a run's later
// commands. It may import states and modules.
package environ

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/environ"
	"brine/states"
)

type setenvArgs struct {
	Name  string      `arg:"name,required" doc:"The variable, unless value is a map."`
	Value value.Value `arg:"value,required" doc:"Its value, False, or a map of variables."`
	environ.Options
}

// States returns the environ states.
func States() []*states.Func {
	return []*states.Func{states.Declare(function.Info{
		Name: "environ.setenv", Lacks: environ.Lacks,
		Doc:     "Set environment variables for the commands of later states.",
		Example: "STAGE:\n  environ.setenv:\n    - value: blue",
	}, setenv)}
}

func setenv(c *states.Context, a setenvArgs) (*states.Change, error) {
	variables, isMap := a.Value.(*value.Map)
	if !isMap {
		variables = value.MapOf(a.Name, a.Value)
	}
	wanted, err := a.Wanted(c.Host, variables)
	if err != nil {
		return nil, err
	}
	current := value.Of(c.Process.Env.All()).(*value.Map)
	changes := value.NewMap(0)
	for name, v := range wanted.All() {
		if current.At(value.Str(name)) != v {
			changes.SetKey(name, v)
		}
	}
	if changes.Len() == 0 {
		return states.Unchanged("Environ values were already set with the correct values"), nil
	}
	return &states.Change{Comment: "Environ values will be changed", Predicted: changes, Apply: func() (states.Outcome, error) {
		a.Set(c.Host, wanted)
		return states.Outcome{Comment: "Environ values were set", Changes: changes}, nil
	}}, nil
}
