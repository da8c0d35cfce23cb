package module

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/spell"
	"brine/internal/value"
	"brine/states"
)

// call is one function of the new syntax. Its key may end in ":LABEL", to call a function twice.
type call struct {
	key, name string
	args      function.Args
}

// runListed is the new syntax: each of the state's arguments is a function with a list of its arguments.
func runListed(c *states.Context, functions *value.Map) (*states.Change, error) {
	change := &states.Change{Name: value.NewList(functions.Keys()...)}
	var calls []call
	var names []string
	for key, items := range functions.All() {
		name, _, _ := strings.Cut(value.Str(key), ":")
		f, err := c.Functions.Lookup(name)
		if err != nil {
			return nil, fmt.Errorf("Unavailable function: %s.%s", name, strings.Replace(spell.Hint(name, c.Functions.Names()), "; d", " D", 1))
		}
		args := listedArgs(items)
		if err := check(c, f, &args); err != nil {
			return nil, fmt.Errorf("'%s' failed: %w", value.Str(key), err)
		}
		calls, names = append(calls, call{value.Str(key), name, args}), append(names, name)
		change.Opaque = change.Opaque || f.Effect == function.Writes
	}
	change.Comment = "Function " + strings.Join(names, ", ") + " to be executed."
	change.Apply = func() (states.Outcome, error) { return callAll(c, calls) }
	return change, nil
}

func listedArgs(items value.Value) function.Args {
	args := function.Args{Keywords: value.NewMap(0)}
	for _, item := range value.Listed(items) {
		if keywords, isMap := item.(*value.Map); isMap {
			args.Keywords.Update(keywords)
		} else {
			args.Positional = append(args.Positional, item)
		}
	}
	return args
}

func callAll(c *states.Context, calls []call) (states.Outcome, error) {
	changes := value.NewMap(len(calls))
	var failures, successes []string
	for _, k := range calls {
		result, err := c.Evaluate(k.name, k.args)
		switch {
		case err != nil:
			failures = append(failures, fmt.Sprintf("'%s' failed: %v", k.key, err))
		case result == value.Bool(false):
			failures = append(failures, fmt.Sprintf("'%s': False", k.key))
		case reportsFailure(result):
			failures = append(failures, fmt.Sprintf("'%s' failed: %s", k.key, commentOf(result, "(error message N/A)")))
		default:
			successes = append(successes, k.key+": "+commentOf(result, "Success"))
			changes.Set(k.key, result)
		}
	}
	outcome := states.Outcome{Comment: strings.Join(slices.Concat(failures, successes), ", "), Changes: changes}
	if failures != nil {
		return outcome, errors.New(outcome.Comment)
	}
	return outcome, nil
}

// commentOf gives a map's comment, or fallback if it has none. Any other result is its own comment.
func commentOf(result value.Value, fallback string) string {
	fields, isMap := result.(*value.Map)
	if !isMap {
		return value.Str(result)
	}
	if comment, given := fields.Get("comment"); given {
		return value.Str(comment)
	}
	return fallback
}
