package highstate

import (
	"errors"
	"fmt"

	"brine/internal/value"
	"brine/modules"
)

// faults keep a run from beginning. As in Salt, they are the function's result, as a list of texts.
type faults []error

func (f faults) Error() string   { return errors.Join(f...).Error() }
func (f faults) Unwrap() []error { return f }

// report makes a result of faults.
func report(result value.Value, err error) (value.Value, error) {
	list, isFaults := errors.AsType[faults](err)
	if !isFaults {
		return result, err
	}
	texts := value.NewList()
	for _, fault := range list {
		texts.Append(value.String(fault.Error()))
	}
	return texts, modules.Exit(1)
}

// noStates says why a highstate has nothing to run. Salt reports that as a failed state.
type noStates string

func (n noStates) Error() string { return string(n) }

func (n noStates) result() value.Value {
	return value.MapOf("no_|-states_|-states_|-None",
		value.MapOf("result", false, "comment", string(n), "name", "No States", "changes", value.NewMap(0), "__run_num__", 0))
}

func topFailed(err error) noStates {
	return noStates(fmt.Sprintf("Unable to render top file: %v", err))
}
