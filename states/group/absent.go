package group

import (
	"fmt"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/group"
	"brine/states"
)

func absentState() *states.Func {
	return states.Declare(function.Info{Name: "group.absent", Doc: "Make sure that a group does not exist.", Example: "crew:\n  group.absent"}, absent)
}

func absent(c *states.Context, a group.Named) (*states.Change, error) {
	g, err := Find(c, a.Name)
	if err != nil {
		return nil, err
	}
	if g == nil || g.Name != a.Name {
		return states.Unchanged("Group not present"), nil
	}
	users, err := account.Users()
	if err != nil {
		return nil, err
	}
	for _, u := range users {
		if _, changes := c.Forecast.Lookup(states.User, u.Name); u.GID == g.GID && !changes && !c.Forecast.Opaque() {
			return nil, fmt.Errorf("Failed to remove group %s: it is the primary group of the user %s", a.Name, u.Name)
		}
	}
	return &states.Change{
		Comment: fmt.Sprintf("Group %s is set for removal", a.Name),
		Effects: []states.Effect{{Action: states.Remove, Kind: states.Group, Name: a.Name}},
		Apply: func() (states.Outcome, error) {
			if err := group.Delete(c.Host, a.Name); err != nil {
				return states.Outcome{}, fmt.Errorf("Failed to remove group %s: %w", a.Name, err)
			}
			return states.Outcome{Comment: "Removed group " + a.Name, Changes: value.MapOf(a.Name, "")}, nil
		},
	}, nil
}
