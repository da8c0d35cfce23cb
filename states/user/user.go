// Package user holds the states that make and remove users, and tells other
// states which users a dry run foresees. It may import states, states/group and modules.
package user

import (
	"os"
	"path/filepath"

	"brine/internal/account"
	"brine/states"
)

// States returns the user states.
func States() []*states.Func { return []*states.Func{presentState(), absentState()} }

// Record is a user as earlier states leave them. It is the Detail of an effect on a states.User.
type Record struct {
	account.User
	Group  string          // the name of the primary group
	groups []string        // those that list the user as a member
	shadow *account.Shadow // nil until it is needed, since only root can read it
}

// Find returns a user as earlier states leave them, or nil if there is none.
func Find(c *states.Context, name string) (*Record, error) {
	if effect, foreseen := c.Forecast.Lookup(states.User, name); foreseen {
		if r, exists := effect.Detail.(Record); exists {
			return &r, nil
		}
		return nil, nil
	}
	u, err := account.UserByName(name)
	if account.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	groups, err := account.LocalGroupsOf(name)
	return &Record{User: u, Group: account.GroupName(u.GID), groups: groups}, err
}

// Need is Find for a state that cannot do without the user.
func Need(c *states.Context, name string) (*Record, error) {
	r, err := Find(c, name)
	if r == nil && err == nil {
		err = states.Missing("User '%s' does not exist", name)
	}
	return r, err
}

// HasHome says whether the user's home folder exists, as earlier states leave it.
func (r Record) HasHome(c *states.Context) bool {
	info, err := os.Stat(r.Home)
	return c.Forecast.Exists(states.Path, filepath.Clean(r.Home), err == nil && info.IsDir())
}

func (r Record) effect(action states.Action) states.Effect {
	return states.Effect{Action: action, Kind: states.User, Name: r.Name, Detail: r}
}

// homeEffects describes making the home folder, with the folders above it.
func (r Record) homeEffects(c *states.Context, mode os.FileMode) (effects []states.Effect) {
	made := &states.File{Mode: os.ModeDir | mode, User: r.Name, Group: r.Group}
	for path := filepath.Clean(r.Home); ; path = filepath.Dir(path) {
		if _, err := os.Stat(path); path == filepath.Dir(path) || c.Forecast.Exists(states.Path, path, err == nil) {
			return effects
		}
		effects = append([]states.Effect{{Action: states.Create, Kind: states.Path, Name: path, File: made}}, effects...)
		made = &states.File{Mode: os.ModeDir | 0o755, User: "root", Group: "root"}
	}
}
