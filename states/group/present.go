package group

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/group"
	"brine/states"
)

type presentArgs struct {
	group.Spec
	AddUsers group.Names `arg:"addusers" doc:"Users who must be members."`
	DelUsers group.Names `arg:"delusers" doc:"Users who must not be members."`
	Members  group.Names `arg:"members" doc:"All of the members. It excludes addusers and delusers."`
}

func presentState() *states.Func {
	return states.Declare(function.Info{
		Name: "group.present", Doc: "Make sure that a group exists, with its id and members.",
		Example: "crew:\n  group.present:\n    - gid: 4600\n    - addusers: [lena]",
	}, present)
}

// plan is how a group has to change.
type plan struct {
	presentArgs
	gid              int // UnknownID if it stays, or may be any
	joining, leaving []string
	strangers        []string // those who are to join, but do not exist
}

func present(c *states.Context, a presentArgs) (*states.Change, error) {
	p := plan{presentArgs: a, gid: UnknownID}
	if err := p.check(); err != nil {
		return nil, err
	}
	found, err := Find(c, a.Name)
	if err != nil {
		return nil, err
	}
	current := cmp.Or(found, &account.Group{Name: a.Name, GID: UnknownID})
	if err := p.compareGID(c, current, found != nil); err != nil {
		return nil, err
	}
	p.compareMembers(c, current)
	if found != nil && p.gid == UnknownID && len(p.joining)+len(p.leaving) == 0 {
		return states.Unchanged("Group %s is present and up to date", a.Name), p.strangersError()
	}
	comment, action, step := p.describe(), states.Update, p.update
	if found == nil {
		comment, action, step = fmt.Sprintf("Group %s set to be added", a.Name), states.Create, p.create
	}
	change := &states.Change{Comment: comment, Effects: p.effects(action, *current), Apply: func() (states.Outcome, error) { return step(c) }}
	// The rest is still done: the missing users may be made next, and need the group.
	if err := p.strangersError(); err != nil {
		change.Foresee = func() (*states.Change, error) { return nil, err }
	}
	return change, nil
}

func (p plan) strangersError() error {
	if p.strangers == nil {
		return nil
	}
	return states.Missing("The following user(s) are not present, and cannot join the group %s: %s", p.Name, strings.Join(p.strangers, ","))
}

func (a presentArgs) check() error {
	if a.Members != nil && (a.AddUsers != nil || a.DelUsers != nil) {
		return errors.New(`Error: Conflicting options "members" with "addusers" and/or "delusers" can not be used together. `)
	}
	if slices.ContainsFunc(a.AddUsers, func(user string) bool { return slices.Contains(a.DelUsers, user) }) {
		return errors.New("Error. Same user(s) can not be added and deleted simultaneously")
	}
	return nil
}

func (p *plan) compareGID(c *states.Context, current *account.Group, exists bool) error {
	if p.GID == "" {
		return nil
	}
	wanted, err := strconv.Atoi(p.GID)
	if err != nil || wanted < 0 {
		return fmt.Errorf("Invalid gid '%s': expected a number", p.GID)
	}
	if wanted == current.GID {
		return nil
	}
	p.gid = wanted
	holder, err := Find(c, p.GID)
	switch {
	case err != nil || p.NonUnique || holder == nil || holder.GID != wanted:
		return err
	case exists:
		return fmt.Errorf("Group %s cannot get gid %d, which is already taken by group %s", p.Name, wanted, holder.Name)
	}
	return fmt.Errorf("Group %s is not present but gid %d is already taken by group %s", p.Name, wanted, holder.Name)
}

func (p *plan) compareMembers(c *states.Context, current *account.Group) {
	for _, user := range slices.Concat(p.Members, p.AddUsers) {
		if IsMember(c, current, user) {
			continue
		}
		if _, err := account.UserByName(user); c.Forecast.Exists(states.User, user, !account.IsNotFound(err)) {
			p.joining = append(p.joining, user)
		} else {
			p.strangers = append(p.strangers, user)
		}
	}
	// A slip in one name must not turn the present members out: the list holds whole or not at all.
	if p.Members != nil && p.strangers != nil {
		p.joining = nil
		return
	}
	unwanted := p.DelUsers
	if p.Members != nil {
		unwanted = current.Members
	}
	for _, user := range unwanted {
		if IsMember(c, current, user) && !slices.Contains(p.Members, user) {
			p.leaving = append(p.leaving, user)
		}
	}
}

func (p plan) effects(action states.Action, g account.Group) []states.Effect {
	if p.gid != UnknownID {
		g.GID = p.gid
	}
	g.Members = slices.Concat(g.Members, p.joining)
	effects := Effects(action, g)
	for _, user := range p.joining {
		effects = append(effects, Membership(states.Create, g.Name, user))
	}
	for _, user := range p.leaving {
		effects = append(effects, Membership(states.Remove, g.Name, user))
	}
	return effects
}

func (p plan) describe() string {
	comment := "The following group attributes are set to be changed:\n"
	line := func(needed bool, name string, v any) {
		if needed {
			comment += name + ": " + value.Str(value.Of(v)) + "\n"
		}
	}
	line(p.gid != UnknownID, "gid", p.gid)
	exact := len(p.Members) > 0
	line(exact && len(p.joining)+len(p.leaving) > 0, "members", p.Members)
	line(!exact && len(p.joining) > 0, "addusers", p.joining)
	line(!exact && len(p.leaving) > 0, "delusers", p.leaving)
	return comment
}

func (p plan) create(c *states.Context) (states.Outcome, error) {
	if err := group.Add(c.Host, p.Spec); err != nil {
		return states.Outcome{}, fmt.Errorf("Failed to create new group %s: %w", p.Name, err)
	}
	membersErr := p.setMembers(c)
	info, err := group.Info(p.Name)
	return states.Outcome{Comment: fmt.Sprintf("New group %s created", p.Name), Changes: info}, cmp.Or(membersErr, err)
}

func (p plan) update(c *states.Context) (states.Outcome, error) {
	before, err := group.Info(p.Name)
	if err == nil && p.gid != UnknownID {
		err = group.SetGID(c.Host, p.Name, p.gid, p.NonUnique)
	}
	if err == nil {
		err = p.setMembers(c)
	}
	if err == nil {
		return states.Outcome{Comment: p.describe(), Changes: value.MapOf("Final", "All changes applied successfully")}, nil
	}
	after, _ := group.Info(p.Name)
	return states.Outcome{Changes: Differences(before, after)}, fmt.Errorf("Some changes could not be applied: %w", err)
}

func (p plan) setMembers(c *states.Context) error {
	if p.Members != nil && len(p.joining)+len(p.leaving) > 0 {
		return group.SetMembers(c.Host, p.Name, p.Members)
	}
	failures := []error{p.strangersError()}
	for _, user := range p.joining {
		failures = append(failures, group.AddMember(c.Host, p.Name, user))
	}
	for _, user := range p.leaving {
		failures = append(failures, group.RemoveMember(c.Host, p.Name, user))
	}
	return errors.Join(failures...)
}

// Differences returns the entries of an account's description that have changed.
func Differences(before, after *value.Map) *value.Map {
	changed := value.NewMap(0)
	for key, v := range after.All() {
		if old, _ := before.GetKey(key); !value.Equal(old, v) {
			changed.SetKey(key, v)
		}
	}
	return changed
}
