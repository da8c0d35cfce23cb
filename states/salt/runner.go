package salt

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules/runner"
	"brine/states"
)

// declareOwn declares the state that calls one of the master's own functions.
func declareOwn(kind, title, example string) *states.Func {
	info := function.Info{Name: "salt." + kind, Example: example, Doc: "Call a " + kind + " function on the master, from an orchestration."}
	return states.Declare(info, func(c *states.Context, args runner.Args) (*states.Change, error) {
		master, err := masterOf(c)
		subject := fmt.Sprintf("%s function '%s'", title, args.Name)
		return &states.Change{Comment: subject + " would be executed.", Apply: func() (states.Outcome, error) {
			result, err := master.Call(kind, words.Typed(args.Name, args.Joined()))
			if err != nil {
				return states.Outcome{}, fmt.Errorf("%s failed: %w", subject, err)
			}
			answer, err := result.Value.Unpack()
			if result.Code != 0 {
				err = fmt.Errorf("%s failed.", subject)
			}
			return states.Outcome{Comment: subject + " executed.", Changes: value.MapOf("return", answer)}, err
		}}, err
	})
}
