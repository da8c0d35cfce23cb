package user

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/file"
	"brine/modules/shadow"
	"brine/modules/user"
	"brine/states"
	groupstates "brine/states/group"
)

// update is how an existing user has to change.
type update struct {
	request
	old, next   Record
	differences *value.Map // as a dry run lists them
	options     []string   // for usermod
	effects     []states.Effect
}

// homeMode is that of a home folder that an existing user lacks.
const homeMode = 0o755

func (r request) planUpdate(c *states.Context, current Record) (*states.Change, error) {
	u := &update{request: r, old: current, next: current, differences: value.NewMap(0)}
	if err := cmp.Or(u.compareIDs(c), u.compareGroups(c)); err != nil {
		return nil, err
	}
	u.compareText("home", r.Home, &u.next.Home)
	if r.CreateHome && filepath.IsAbs(u.next.Home) && !u.next.HasHome(c) {
		u.differences.Set("homeDoesNotExist", value.String(u.next.Home))
		u.effects = append(u.effects, u.next.homeEffects(c, homeMode)...)
	}
	u.compareText("shell", r.Shell, &u.next.Shell)
	if err := u.compareShadow(); err != nil {
		return nil, err
	}
	u.compareGecos()
	if u.differences.Len() == 0 {
		return states.Unchanged("User %s is present and up to date", r.Name), nil
	}
	comment := "The following user attributes are set to be changed:\n"
	for name, v := range u.differences.All() {
		comment += value.Str(name) + ": " + value.Str(v) + "\n"
	}
	return &states.Change{
		Comment: comment, Effects: append(u.effects, u.next.effect(states.Update)),
		Apply: func() (states.Outcome, error) { return u.apply(c) },
	}, nil
}

func (u *update) differs(name string, wanted any, options ...string) {
	u.differences.Set(name, value.Of(wanted))
	u.options = append(u.options, options...)
}

func (u *update) compareText(name, wanted string, field *string) {
	if wanted != "" && wanted != *field {
		*field = wanted
		u.differs(name, wanted, "--"+name, wanted)
	}
}

// compareGroups leaves out the primary group, and never takes a user out of the group of their name.
func (u *update) compareGroups(c *states.Context) error {
	if u.Groups == nil {
		return nil
	}
	var wanted []string
	before := len(u.effects)
	for _, name := range slices.Concat(u.Groups, u.old.groups) {
		g, err := groupstates.Find(c, name)
		if err != nil {
			return err
		}
		if g == nil || name == u.next.Group || slices.Contains(wanted, name) {
			continue
		}
		member, asked := groupstates.IsMember(c, g, u.Name), slices.Contains(u.Groups, name)
		stays := asked || member && (!u.RemoveGroups || name == u.Name)
		if stays {
			wanted = append(wanted, name)
		}
		if stays && !member {
			u.effects = append(u.effects, groupstates.Membership(states.Create, name, u.Name))
		} else if member && !stays {
			u.effects = append(u.effects, groupstates.Membership(states.Remove, name, u.Name))
		}
	}
	if len(u.effects) > before {
		slices.Sort(wanted)
		u.next.groups = wanted
		u.differs("groups", wanted, user.GroupOptions(wanted, !u.RemoveGroups)...)
	}
	return nil
}

func (u *update) compareGecos() {
	old := user.ParseGecos(u.old.Gecos)
	wanted := u.Over(old)
	if wanted.String() == old.String() {
		return
	}
	for i, name := range user.GecosFields {
		if wanted[i] != old[i] {
			u.differs(name, wanted[i])
		}
	}
	u.next.Gecos = wanted.String()
	u.options = append(u.options, "--comment", u.next.Gecos)
}

func (u *update) compareShadow() error {
	if !u.managesShadow() {
		return nil
	}
	if u.old.shadow == nil {
		entry, err := readShadow(u.Name)
		if err != nil {
			return err
		}
		u.old.shadow = &entry
	}
	old := *u.old.shadow
	next, err := u.wantedShadow(old)
	u.next.shadow = &next
	if unlocked(next.Hash) != unlocked(old.Hash) || next.Hash == "" && old.Hash != "" {
		if u.EmptyPassword {
			u.differs("empty_password", true)
		} else {
			u.differs("passwd", redacted)
		}
	}
	for _, age := range shadow.Ages {
		if days := *age.Field(&next); days != *age.Field(&old) {
			u.differs(age.Name, days)
		}
	}
	if locked := shadow.IsLocked(next.Hash); locked != shadow.IsLocked(old.Hash) && (u.Lock != nil || !u.differences.Has("passwd") && !u.EmptyPassword) {
		u.differs("password_lock", locked)
	}
	return err
}

func (u *update) apply(c *states.Context) (states.Outcome, error) {
	before, err := u.describe()
	if err != nil {
		return states.Outcome{}, err
	}
	stepErr := u.takeSteps(c)
	after, err := u.describe()
	changes := groupstates.Differences(before, after)
	if changes.Has("passwd") {
		changes.Set("passwd", value.String(redacted))
	}
	if u.differences.Has("homeDoesNotExist") && u.next.HasHome(c) {
		changes.Set("home", value.String(u.next.Home))
	}
	if stepErr != nil {
		err = fmt.Errorf("These values could not be changed: %s: %w", strings.Join(u.differences.Names(), ", "), stepErr)
	}
	return states.Outcome{Comment: "Updated user " + u.Name, Changes: changes}, err
}

func (u *update) describe() (*value.Map, error) {
	info, err := user.Info(u.Name)
	if err != nil || !u.managesShadow() {
		return info, err
	}
	entry, err := shadow.Info(u.Name)
	info.Update(entry)
	return info, err
}

func (u *update) takeSteps(c *states.Context) error {
	var failures []error
	// First, so that a password is locked even when usermod refuses a user who is logged in.
	if u.managesShadow() {
		failures = append(failures, u.setShadow(c, u.Name, u.next.shadow.Hash))
	}
	if len(u.options) > 0 {
		failures = append(failures, user.Modify(c.Host, u.Name, u.options))
	}
	if err := errors.Join(failures...); err != nil || !u.differences.Has("homeDoesNotExist") {
		return err
	}
	return makeHome(c, u.Name)
}

func makeHome(c *states.Context, name string) error {
	u, err := account.UserByName(name)
	if err != nil {
		return err
	}
	home := filepath.Clean(u.Home)
	if err := (file.Perms{}).MakeFolders(c.Host, filepath.Dir(home)); err != nil {
		return err
	}
	return file.Perms{UID: &u.UID, GID: &u.GID, Mode: new(fs.FileMode(homeMode))}.MakeFolders(c.Host, home)
}
