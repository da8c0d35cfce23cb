package module

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/spell"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// runNamed is the old syntax: name is the function, and the state's other arguments are the function's.
func runNamed(c *states.Context, a runArgs) (*states.Change, error) {
	f, err := c.Functions.Lookup(a.Name)
	if err != nil {
		return nil, fmt.Errorf("Module function %s is not available%s", a.Name, spell.Hint(a.Name, c.Functions.Names()))
	}
	args := namedArgs(f, a.Args)
	if err := check(c, f, &args); err != nil {
		return nil, err
	}
	apply := func() (states.Outcome, error) {
		result, err := c.Evaluate(a.Name, args)
		if err != nil {
			return states.Outcome{}, fmt.Errorf("Module function %s threw an exception. Exception: %w", a.Name, err)
		}
		outcome := states.Outcome{Comment: "Module function " + a.Name + " executed", Changes: value.MapOf("ret", result)}
		if reportsFailure(result) || holdsFailure(result, &value.Walk{}) {
			return outcome, errors.New(outcome.Comment)
		}
		return outcome, nil
	}
	return &states.Change{Comment: "Module function " + a.Name + " is set to execute", Apply: apply, Opaque: f.Effect == function.Writes}, nil
}

func namedArgs(f *modules.Func, given *value.Map) function.Args {
	args := function.Args{Keywords: value.NewMap(given.Len())}
	for key, v := range given.All() {
		name := value.Str(key)
		switch name {
		case "m_name", "m_names", "m_fun", "m_state", "m_saltenv":
			name = strings.TrimPrefix(name, "m_")
		}
		if more, isMap := v.(*value.Map); isMap && name == "kwargs" && f.Param(name) == nil {
			args.Keywords.Update(more)
		} else {
			args.Keywords.SetAt(value.String(name), v, given.Pos(key))
		}
	}
	return args
}
