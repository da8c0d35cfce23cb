package file

import (
	"brine/internal/function"
	"brine/states"
)

func uncomment() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.uncomment",
		Doc:     "Turn the comments that match into lines.",
		Example: "/etc/locale.gen:\n  file.uncomment:\n    - regex: en_GB.UTF-8",
	}, func(c *states.Context, a togglingArgs) (*states.Change, error) {
		return a.toggle(c, a.Uncomment, "Uncommented lines successfully", func(content string) (*states.Change, error) {
			if found, err := a.HasUncommented(content); found || err != nil {
				return states.Unchanged("Pattern already uncommented"), err
			}
			return nil, states.Missing("%s: Pattern not found", a.Regex)
		})
	})
}
