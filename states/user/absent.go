package user

import (
	"fmt"
	"path/filepath"
	"slices"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/user"
	"brine/states"
	groupstates "brine/states/group"
)

type absentArgs struct {
	user.Named
	Purge bool `arg:"purge" doc:"Also remove the home folder and the mail spool."`
	Force bool `arg:"force" doc:"Remove the user even while they are logged in."`
}

func absentState() *states.Func {
	return states.Declare(function.Info{
		Name: "user.absent", Doc: "Make sure that a user does not exist.", Example: "lena:\n  user.absent:\n    - purge: True",
	}, absent)
}

func absent(c *states.Context, a absentArgs) (*states.Change, error) {
	r, err := Find(c, a.Name)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return states.Unchanged("User %s is not present", a.Name), nil
	}
	effects := []states.Effect{{Action: states.Remove, Kind: states.User, Name: a.Name}}
	for _, name := range r.groups {
		effects = append(effects, groupstates.Membership(states.Remove, name, a.Name))
	}
	if r.takesGroupAlong(c) {
		effects = append(effects, states.Effect{Action: states.Remove, Kind: states.Group, Name: r.Group})
	}
	if a.Purge && r.HasHome(c) {
		effects = append(effects, states.Effect{Action: states.Remove, Kind: states.Path, Name: filepath.Clean(r.Home)})
	}
	return &states.Change{
		Comment: fmt.Sprintf("User %s set for removal", a.Name), Effects: effects,
		Apply: func() (states.Outcome, error) { return remove(c, a, *r) },
	}, nil
}

// takesGroupAlong foresees that userdel removes a user's own group if nobody else is in it.
func (r Record) takesGroupAlong(c *states.Context) bool {
	if r.Group != r.Name || !user.ReadDefaults().UserGroups {
		return false
	}
	g, _ := groupstates.Find(c, r.Group)
	users, _ := account.Users()
	return g != nil && !slices.ContainsFunc(users, func(other account.User) bool {
		return other.Name != r.Name && (other.GID == r.GID || groupstates.IsMember(c, g, other.Name)) && c.Forecast.Exists(states.User, other.Name, true)
	})
}

func remove(c *states.Context, a absentArgs, r Record) (states.Outcome, error) {
	_, missingBefore := account.GroupByName(r.Group)
	err := user.Delete(c.Host, a.Name, a.Purge, a.Force)
	changes := value.NewMap(2)
	if _, err := account.GroupByName(r.Group); account.IsNotFound(err) && missingBefore == nil {
		changes.Set(r.Group+" group", value.String("removed"))
	}
	if _, err := account.UserByName(a.Name); account.IsNotFound(err) {
		changes.Set(a.Name, value.String("removed"))
	}
	if err != nil {
		err = fmt.Errorf("Failed to remove user %s: %w", a.Name, err)
	}
	return states.Outcome{Comment: "Removed user " + a.Name, Changes: changes}, err
}
