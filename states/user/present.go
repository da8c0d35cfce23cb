package user

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/modules/group"
	"brine/modules/user"
	"brine/states"
	groupstates "brine/states/group"
)

type presentArgs struct {
	user.Account
	OptionalGroups group.Names `arg:"optional_groups" doc:"Further groups, which are left out if they do not exist."`
	RemoveGroups   bool        `arg:"remove_groups" default:"True" doc:"If groups are given, take the user out of all others."`
	AllowUIDChange bool        `arg:"allow_uid_change" doc:"Change the uid of an existing user. Files outside the home folder keep their owner."`
	AllowGIDChange bool        `arg:"allow_gid_change" doc:"Change the primary group of an existing user."`
	passwordArgs
}

func presentState() *states.Func {
	return states.Declare(function.Info{
		Name: "user.present", Doc: "Make sure that a user exists, with their groups, home folder and password.",
		Example: "lena:\n  user.present:\n    - shell: /bin/bash\n    - groups: [adm]",
		Lacks:   []string{"loginclass", "win_homedrive", "win_profile", "win_logonscript", "win_description"},
	}, present)
}

// request is what the arguments ask for, with the groups looked up.
type request struct {
	presentArgs
	uid     int            // UnknownID for any
	primary *account.Group // nil for any
}

func present(c *states.Context, a presentArgs) (*states.Change, error) {
	r := request{presentArgs: a, uid: groupstates.UnknownID}
	if err := cmp.Or(r.check(), r.resolveGroups(c), r.resolvePrimary(c)); err != nil {
		return nil, err
	}
	current, err := Find(c, a.Name)
	if err != nil {
		return nil, err
	}
	if current == nil {
		return r.planCreation(c)
	}
	return r.planUpdate(c, *current)
}

func (r *request) check() (err error) {
	if r.UID != "" {
		if r.uid, err = strconv.Atoi(r.UID); err != nil || r.uid < 0 {
			return fmt.Errorf("Invalid uid '%s': expected a number", r.UID)
		}
	}
	if r.Home != "" && !filepath.IsAbs(r.Home) {
		return fmt.Errorf("The home folder '%s' is not an absolute path", r.Home)
	}
	return cmp.Or(r.Over(user.Gecos{}).Check(), r.passwordArgs.check())
}

// resolveGroups leaves in Groups all that the user is to be in.
func (r *request) resolveGroups(c *states.Context) error {
	var missing []string
	required := len(r.Groups)
	all := slices.Concat(r.Groups, r.OptionalGroups)
	r.Groups = r.Groups[:0:0]
	for i, name := range all {
		switch g, err := groupstates.Find(c, name); {
		case err != nil:
			return err
		case g != nil && !slices.Contains(r.Groups, g.Name):
			r.Groups = append(r.Groups, g.Name)
		case g == nil && i < required:
			missing = append(missing, name)
		}
	}
	if missing != nil {
		return states.Missing("The following group(s) are not present: %s", strings.Join(missing, ","))
	}
	return nil
}

func (r *request) resolvePrimary(c *states.Context) (err error) {
	switch {
	case r.GID != "":
		r.primary, err = groupstates.Find(c, r.GID)
	case r.UserGroup != nil && *r.UserGroup:
		r.primary, err = groupstates.Find(c, r.Name)
	}
	return err
}

func (r request) missingPrimary() error {
	return states.Missing("The primary group %s of the user %s is not present; add a group.present for it", r.GID, r.Name)
}

// checkUIDFree foresees that useradd and usermod refuse a uid that is taken.
func (r request) checkUIDFree(c *states.Context) error {
	if r.uid == groupstates.UnknownID || !r.Unique {
		return nil
	}
	holder, err := account.UserByID(r.uid)
	if _, changes := c.Forecast.Lookup(states.User, holder.Name); err != nil || changes {
		return nil
	}
	return fmt.Errorf("The uid %d is already taken by the user %s; choose another, or set unique to False", r.uid, holder.Name)
}
