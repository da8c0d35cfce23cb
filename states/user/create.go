package user

import (
	"cmp"
	"fmt"
	"path/filepath"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/shadow"
	"brine/modules/user"
	"brine/states"
	groupstates "brine/states/group"
)

func (r request) planCreation(c *states.Context) (*states.Change, error) {
	defaults := user.ReadDefaults()
	primary, effects, err := r.newPrimary(c, defaults)
	if err = cmp.Or(err, r.checkUIDFree(c)); err != nil {
		return nil, fmt.Errorf("Failed to create new user %s: %w", r.Name, err)
	}
	entry, err := r.wantedShadow(account.Shadow{Name: r.Name, Hash: shadow.NoPassword})
	if err != nil {
		return nil, err
	}
	made := Record{Group: primary.Name, groups: r.Groups, shadow: &entry, User: account.User{
		Name: r.Name, UID: r.uid, GID: primary.GID, Gecos: r.Over(user.Gecos{}).String(),
		Home: cmp.Or(r.Home, filepath.Join(defaults.HomeBase, r.Name)), Shell: cmp.Or(r.Shell, defaults.Shell),
	}}
	effects = append(effects, made.effect(states.Create))
	for _, name := range r.Groups {
		effects = append(effects, groupstates.Membership(states.Create, name, r.Name))
	}
	if r.CreateHome {
		effects = append(effects, made.homeEffects(c, defaults.HomeMode)...)
	}
	return &states.Change{
		Comment: fmt.Sprintf("User %s set to be added", r.Name), Effects: effects,
		Apply: func() (states.Outcome, error) { return r.create(c, entry.Hash) },
	}, nil
}

// newPrimary returns a new user's primary group, and the effects of making it.
func (r request) newPrimary(c *states.Context, defaults user.Defaults) (*account.Group, []states.Effect, error) {
	switch {
	case r.primary != nil:
		return r.primary, nil, nil
	case r.GID != "":
		return nil, nil, r.missingPrimary()
	}
	namesake, err := groupstates.Find(c, r.Name)
	switch {
	case err != nil || namesake != nil && r.JoinsNamesake():
		return namesake, nil, err
	case !*cmp.Or(r.UserGroup, &defaults.UserGroups):
		shared, err := groupstates.Find(c, defaults.Group)
		return cmp.Or(shared, &account.Group{Name: defaults.Group, GID: groupstates.UnknownID}), nil, err
	case namesake != nil:
		return nil, nil, fmt.Errorf("the group %s exists already; to make it the user's primary group, add gid: %[1]s", r.Name)
	}
	own := account.Group{Name: r.Name, GID: r.uid}
	if holder, _ := groupstates.Find(c, r.UID); holder != nil {
		own.GID = groupstates.UnknownID
	}
	return &own, groupstates.Effects(states.Create, own), nil
}

func (r request) create(c *states.Context, hash string) (states.Outcome, error) {
	addErr := user.Add(c.Host, r.Account)
	changes, err := user.Info(r.Name) // useradd can fail after it has made the account
	if err = cmp.Or(addErr, err); err != nil {
		return states.Outcome{Changes: changes}, fmt.Errorf("Failed to create new user %s: %w", r.Name, err)
	}
	if !r.CreateHome {
		changes.Set("home", value.String(""))
	}
	outcome := states.Outcome{Comment: fmt.Sprintf("New user %s created", r.Name), Changes: changes}
	if !r.managesShadow() {
		return outcome, nil
	}
	if err := r.setShadow(c, r.Name, hash); err != nil {
		return outcome, fmt.Errorf("User %s created but failed to set the password or its ageing: %w", r.Name, err)
	}
	if r.EmptyPassword {
		changes.Set("password", value.String(""))
	} else if r.Password != "" {
		changes.Set("password", value.String(redacted))
	}
	for i, days := range r.ages() {
		if days != nil {
			changes.Set(shadow.Ages[i].Name, value.Int(*days))
		}
	}
	return outcome, nil
}
