// Package module holds the states that call execution functions. It may import
// states, modules and the packages below them.
package module

import (
	"errors"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

type runArgs struct {
	Name string     `arg:"name,required" doc:"In the old syntax, the function."`
	Args *value.Map `arg:"kwargs,keywords" doc:"In the new syntax, functions with lists of their arguments. In the old one, the function's arguments, with m_name, m_names, m_fun, m_state and m_saltenv for the names that states reserve."`
}

// States returns the module states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "module.run", Lacks: []string{"returner"},
			Doc:     "Call execution functions.\nIt runs every time, unless onchanges, unless, onlyif or creates holds it back.",
			Example: "reload-units:\n  module.run:\n    - service.systemctl_reload: []\n    - onchanges:\n      - file: /etc/systemd/system/app.service",
		}, run),
		states.Declare(function.Info{
			Name: "module.wait", Aliases: []string{"module.watch"}, Lacks: []string{"returner"},
			Doc:     "Call execution functions when a watched state has changed.",
			Example: "restart-app:\n  module.wait:\n    - name: service.restart\n    - m_name: app\n    - watch:\n      - file: /etc/app.conf",
		}, wait),
	}
}

// Checks returns, under the names of the states, what looks up their functions and checks the arguments.
func Checks() []*states.Func {
	return []*states.Func{states.Declare(function.Info{Name: "module.run", Aliases: []string{"module.wait"}}, run)}
}

func wait(c *states.Context, a runArgs) (*states.Change, error) {
	return &states.Change{OnWatch: func() (*states.Change, error) { return run(c, a) }}, nil
}

func run(c *states.Context, a runArgs) (*states.Change, error) {
	keys := a.Args.Names()
	isFunction := func(key string) bool { return strings.Contains(key, ".") }
	if !slices.ContainsFunc(keys, isFunction) {
		return runNamed(c, a)
	}
	if at := slices.IndexFunc(keys, func(key string) bool { return !isFunction(key) }); at >= 0 {
		return nil, errors.New(keys[at] + " is no function; indent it below the function that takes it")
	}
	return runListed(c, a.Args)
}

// check says whether a function takes args. One that it does not know is a warning, as it is for a state.
func check(c *states.Context, f *modules.Func, args *function.Args) error {
	args.Warn = func(err error) { c.Warn(err.Error()) }
	return f.Check(*args)
}

// reportsFailure says whether a function's result is False, or holds a retcode other than 0.
func reportsFailure(result value.Value) bool {
	fields, _ := result.(*value.Map)
	return result == value.Bool(false) || value.Truth(fields.At("retcode"))
}

// holdsFailure says whether a map, or one inside it, has the result False, as those of state.apply do.
func holdsFailure(v value.Value, walk *value.Walk) bool {
	fields, _ := v.(*value.Map)
	if result, isBool := fields.At("result").(value.Bool); isBool {
		return !bool(result)
	}
	walk.Enter(fields.Len())
	defer walk.Leave()
	for _, inner := range fields.All() {
		if holdsFailure(inner, walk) {
			return true
		}
	}
	return false
}
