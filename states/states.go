// Package states says what a state function is. It observes the host and
// returns a Change; only the engine takes the step that the Change holds, so no
// state knows whether a run is a dry one. The functions are in the subpackages,
// which build on the code of modules and never import the engine.
package states

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Func is a state function. Its error fails the state, and is its comment.
type Func = function.Func[*Context, *Change]

// Registry finds state functions by name.
type Registry = function.Registry[*Func]

// Declare declares a state function. The engine always passes "name". It passes
// a global argument, such as runas or check_cmd, only to a function that
// declares it, which is then that function's to honour.
func Declare[A any](info function.Info, observe func(*Context, A) (*Change, error)) *Func {
	return function.Declare(info, observe)
}

// Context is what one state has to work with.
type Context struct {
	*modules.Host
	Declaration
	// Forecast holds what earlier states of a dry run would have done. In a real run it is empty.
	Forecast *Forecast
	// Required returns the states that this one requires, directly or through others.
	Required func() []Declaration
	// Dependents returns the states that require or watch this one directly.
	Dependents func() []Declaration
	// Triggers returns the states that this one watches and that have changed.
	Triggers func() []Declaration
	// Warn adds a warning to the state's result.
	Warn func(warning string)
	// Nested has the engine run another state function as a part of this state, and
	// returns its result. It serves users' states, which take their steps themselves.
	Nested func(h *modules.Host, function string, args *value.Map, dry bool) *value.Map
}

// Declaration is a state as its SLS file declares it.
type Declaration struct {
	ID       string
	SLS      string
	Function string     // such as "file.managed"
	Args     *value.Map // all of them, with name and the global ones; not to be changed
}

// Change is how the host differs from a state, with the step that mends it.
type Change struct {
	// Comment says what the step would do or, if there is no step, that all is well.
	Comment string
	// Predicted is the changes that a dry run reports.
	Predicted *value.Map
	// Apply takes the step, and is nil if nothing differs. With an error, its
	// Outcome holds the changes that it did make.
	Apply func() (Outcome, error)
	// Effects is what the step would make, alter and remove.
	Effects []Effect
	// Collateral, if set, is what else the step would remove.
	Collateral *Collateral
	// Opaque says that the step may have other effects too, as a package or a command has.
	Opaque bool
	// OnWatch, if set, gives the Change for when a watched state has changed and this one has not.
	// It also serves listen, whatever this Change holds, and may come with an error.
	OnWatch func() (*Change, error)
	// Notes is the changes to report if there is no step, for a state that only observes. It may come with an error.
	Notes *value.Map
	// Foresee, if set, gives the Change that a dry run reports instead. It is for
	// a user's own check, and for a step that is worth taking although it will fail in part.
	Foresee func() (*Change, error)
	// OnlyForesee makes this state a dry one in any run.
	OnlyForesee bool
	// Name, if set, is the name in the state's result.
	Name value.Value
}

// Collateral finds the things of one kind that go with what a step removes.
// That takes time, so it is asked only where such a thing is protected.
type Collateral struct {
	Kind  Kind
	Names func() ([]string, error)
}

// Outcome is what a step did.
type Outcome struct {
	Comment string
	Changes *value.Map
	Name    value.Value // if set, the name in the state's result
}

// Unchanged returns the Change of a state that holds already.
func Unchanged(format string, args ...any) *Change {
	return &Change{Comment: fmt.Sprintf(format, args...)}
}

// KnownAfterApply begins the comment of a state that a dry run cannot judge.
const KnownAfterApply = "Known after apply"

// MissingError says that something a state needs is not there. After an Opaque
// step, a dry run reports it as "known after apply" instead of as a failure.
type MissingError struct{ Err error }

func (e *MissingError) Error() string { return e.Err.Error() }
func (e *MissingError) Unwrap() error { return e.Err }

// Missing returns a *MissingError: for a user, a folder, a program, a service and the like.
func Missing(format string, args ...any) error {
	return &MissingError{fmt.Errorf(format, args...)}
}
