package toolplan

import (
	"brine/internal/value"
	"brine/states"
)

// Steps are the settings that differ in one thing, each with the call that mends it.
type Steps []setting

type setting struct {
	key    string
	change *value.Map
	run    func() error
}

// Add notes a setting under its key in the changes. old and now are as for value.Of.
func (s *Steps) Add(key string, old, now any, run func() error) {
	*s = append(*s, setting{key, value.MapOf("old", old, "new", now), run})
}

// Change returns the Change that takes the steps in order. After a failure it reports those that succeeded.
func (s Steps) Change(would, did string) *states.Change {
	return &states.Change{Comment: would, Predicted: s.changes(), Apply: func() (states.Outcome, error) {
		for i, step := range s {
			if err := step.run(); err != nil {
				return states.Outcome{Changes: s[:i].changes()}, err
			}
		}
		return states.Outcome{Comment: did, Changes: s.changes()}, nil
	}}
}

func (s Steps) changes() *value.Map {
	changes := value.NewMap(len(s))
	for _, step := range s {
		changes.Set(step.key, step.change)
	}
	return changes
}
