// Package modules says what an execution function is and what it runs on. The
// functions are in its subpackages, one for each area. They may import pillar,
// grains, targeting, keys, render and all below those, but never states.
package modules

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
)

// Func is an execution function.
type Func = function.Func[*Host, value.Value]

// Registry finds execution functions by name.
type Registry = function.Registry[*Func]

// Declare declares an execution function. Its result is anything that value.Of takes.
func Declare[A, R any](info function.Info, run func(*Host, A) (R, error)) *Func {
	return function.DeclareThen(info, run, unlessFailed)
}

func unlessFailed(result any, err error) (value.Value, error) {
	if _, exited := err.(Exit); err != nil && !exited { //nolint:errorlint // a wrapped Exit is another function's
		return nil, err
	}
	return value.Of(result), err
}

// NoArgs is the parameters of a function that has none.
type NoArgs struct{}

// Exit is the error of a function that has a result, and failed nonetheless,
// as cmd.run does when its command exits with this status.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// ExitUnlessZero returns Exit(status), or nil for 0.
func ExitUnlessZero(status int) error {
	if status == 0 {
		return nil
	}
	return Exit(status)
}

// Reader declares a function without parameters that only looks at the host.
func Reader[R any](name, doc string, read func() (R, error)) *Func {
	return Declare(function.Info{Name: name, Doc: doc, Effect: function.Reads}, func(*Host, NoArgs) (R, error) { return read() })
}
