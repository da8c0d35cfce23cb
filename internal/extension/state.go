package extension

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/states"
)

func declareState(r *routine) *states.Func {
	return function.DeclareExternal(r.info, r.params, func(c *states.Context, args function.Args) (*states.Change, error) {
		change := r.change(c, args.Keywords)
		if watcher := r.routines["mod_watch"]; watcher != nil {
			change.OnWatch = func() (*states.Change, error) {
				keywords := args.Keywords.Clone()
				keywords.Set("sfun", value.String(r.function))
				for _, name := range keywords.Names() {
					if !watcher.takes(name, true) {
						keywords.Delete(name)
					}
				}
				return watcher.change(c, keywords), nil
			}
		}
		return change, nil
	})
}

// change leaves it to the engine whether the function runs in earnest or with the setting test.
func (r *routine) change(c *states.Context, keywords *value.Map) *states.Change {
	change := &states.Change{Opaque: true}
	change.Apply = func() (states.Outcome, error) {
		outcome, _, err := r.runState(c, keywords, false)
		return outcome, err
	}
	change.Foresee = func() (*states.Change, error) {
		outcome, pending, err := r.runState(c, keywords, true)
		if pending {
			return &states.Change{Comment: outcome.Comment, Predicted: outcome.Changes, Name: outcome.Name, Apply: change.Apply, Opaque: true}, nil
		}
		return &states.Change{Comment: outcome.Comment, Notes: outcome.Changes, Name: outcome.Name}, err
	}
	return change
}

func (r *routine) runState(c *states.Context, keywords *value.Map, test bool) (outcome states.Outcome, pending bool, err error) {
	h := *c.Host
	h.Config = h.Config.With("test", test)
	answer, err := r.call(conversation{Host: &h, limit: callLimit(&h), state: c}, function.Args{Keywords: keywords})
	if err != nil {
		return outcome, false, fmt.Errorf("An exception occurred in this state: %w", err)
	}
	returned := mapOf(answer.At("result"))
	if err := checkReturn(answer.At("result")); err != nil {
		return outcome, false, fmt.Errorf("%s: %s: %w", r.source(), r.info.Name, err)
	}
	for _, warning := range value.Listed(returned.At("warnings")) {
		c.Warn(value.Str(warning))
	}
	comment := strings.Join(value.Strs(value.Listed(returned.At("comment"))), "\n")
	outcome = states.Outcome{Comment: comment, Changes: mapOf(returned.At("changes")), Name: returned.At("name")}
	result := returned.At("result")
	if result != nil && !value.Truth(result) {
		err = errors.New(outcome.Comment)
	}
	return outcome, result == nil, err
}

func checkReturn(v value.Value) error {
	returned, isMap := v.(*value.Map)
	if !isMap {
		return fmt.Errorf("Malformed state return, it must be a dictionary and is a %s", value.TypeName(v))
	}
	if missing := slices.DeleteFunc([]string{"name", "result", "changes", "comment"}, returned.Has); len(missing) > 0 {
		return fmt.Errorf("The following keys were not present in the state return: %s", strings.Join(missing, ", "))
	}
	if _, isMap := returned.At("changes").(*value.Map); !isMap {
		return errors.New("'Changes' should be a dictionary")
	}
	return nil
}

// lowOf returns Salt's __low__.
func lowOf(d states.Declaration) *value.Map {
	module, function, _ := strings.Cut(d.Function, ".")
	low := value.MapOf("state", module, "fun", function, "__id__", d.ID, "__sls__", d.SLS)
	low.Update(d.Args)
	return low
}
