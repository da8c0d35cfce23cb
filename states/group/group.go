// Package group holds the states that make and remove groups, and tells other
// states which groups a dry run foresees. It may import states and modules.
package group

import (
	"slices"
	"strconv"

	"brine/internal/account"
	"brine/states"
)

// States returns the group states.
func States() []*states.Func { return []*states.Func{presentState(), absentState()} }

// UnknownID is the id of a user or group that is yet to be given one.
const UnknownID = -1

const (
	gid        states.Kind = "gid"        // its Detail is the group's name
	membership states.Kind = "membership" // named GROUP:USER
)

// Find returns a group, by name or id, as earlier states leave it. It is nil if there is none.
func Find(c *states.Context, nameOrID string) (*account.Group, error) {
	if effect, foreseen := c.Forecast.Lookup(gid, nameOrID); foreseen {
		nameOrID = effect.Detail.(string)
	}
	g, err := account.FindGroup(nameOrID)
	if err == nil {
		nameOrID = g.Name
	}
	if effect, foreseen := c.Forecast.Lookup(states.Group, nameOrID); foreseen {
		foreseenGroup, _ := effect.Detail.(*account.Group)
		return foreseenGroup, nil
	}
	if account.IsNotFound(err) {
		return nil, nil
	}
	return &g, err
}

// Effects describes making or updating a group.
func Effects(action states.Action, g account.Group) []states.Effect {
	effects := []states.Effect{{Action: action, Kind: states.Group, Name: g.Name, Detail: &g}}
	if g.GID != UnknownID {
		effects = append(effects, states.Effect{Action: action, Kind: gid, Name: strconv.Itoa(g.GID), Detail: g.Name})
	}
	return effects
}

// Membership describes a user joining a group (Create) or leaving it (Remove).
func Membership(action states.Action, group, user string) states.Effect {
	return states.Effect{Action: action, Kind: membership, Name: group + ":" + user}
}

// IsMember says whether a user is listed in a group, as earlier states leave it.
func IsMember(c *states.Context, g *account.Group, user string) bool {
	return c.Forecast.Exists(membership, g.Name+":"+user, slices.Contains(g.Members, user))
}
