package environ

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
)

// Options say how variables are set.
type Options struct {
	FalseUnsets  bool `arg:"false_unsets" doc:"The value False removes a variable, instead of emptying it."`
	ClearAll     bool `arg:"clear_all" doc:"Treat every other variable as if its value were False."`
	UpdateMinion bool `arg:"update_minion" doc:"Set them for later jobs too, until the minion stops."`
}

// Lacks is the argument that writes to the Windows registry.
var Lacks = []string{"permanent"}

type setenvArgs struct {
	Environ *value.Map `arg:"environ,required" doc:"The variables and their values."`
	Options
}

type setvalArgs struct {
	Key         string      `arg:"key,required" doc:"The variable."`
	Value       value.Value `arg:"val,required" doc:"Its value, or False."`
	FalseUnsets bool        `arg:"false_unsets" doc:"The value False removes the variable, instead of emptying it."`
}

func setFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "environ.setenv", Doc: "Set environment variables for the rest of the job.", Example: "'{STAGE: blue}' update_minion=True", Lacks: Lacks},
			func(h *modules.Host, a setenvArgs) (*value.Map, error) { return setenv(h, a.Environ, a.Options) }),
		modules.Declare(function.Info{Name: "environ.setval", Doc: "Set one environment variable for the rest of the job.", Example: "STAGE blue", Lacks: Lacks},
			func(h *modules.Host, a setvalArgs) (value.Value, error) {
				set, err := setenv(h, value.MapOf(a.Key, a.Value), Options{FalseUnsets: a.FalseUnsets})
				return set.At(a.Key), err
			}),
	}
}

func setenv(h *modules.Host, variables *value.Map, o Options) (*value.Map, error) {
	wanted, err := o.Wanted(h, variables)
	if err == nil {
		o.Set(h, wanted)
	}
	return wanted, err
}

// Wanted returns the text that each variable is to have, or None for one that is to go.
func (o Options) Wanted(h *modules.Host, variables *value.Map) (*value.Map, error) {
	var cleared value.Value = value.String("")
	if o.FalseUnsets {
		cleared = nil
	}
	wanted := value.NewMap(variables.Len())
	if o.ClearAll {
		for _, name := range slices.Sorted(maps.Keys(h.Process.Env.All())) {
			wanted.Set(name, cleared)
		}
	}
	for key, v := range variables.All() {
		name, text := value.Str(key), ""
		switch {
		case name == "" || strings.ContainsAny(name, "=\x00"):
			return nil, fmt.Errorf("%q cannot be the name of an environment variable", name)
		case v == value.Bool(false):
			wanted.Set(name, cleared)
		case v == nil || function.Convert(&text, v) != nil || strings.Contains(text, "\x00"):
			return nil, fmt.Errorf("the value of %s must be text or False", name)
		default:
			wanted.Set(name, value.String(text))
		}
	}
	return wanted, nil
}

// Set sets what Wanted returned.
func (o Options) Set(h *modules.Host, wanted *value.Map) {
	environments := []*process.Environment{h.Process.Env}
	if o.UpdateMinion {
		environments = append(environments, process.Lasting())
	}
	for _, env := range environments {
		for name, v := range wanted.All() {
			if v == nil {
				env.Unset(value.Str(name))
			} else {
				env.Set(value.Str(name), value.Str(v))
			}
		}
	}
}
