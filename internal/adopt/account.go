package adopt

import (
	"os"
	"slices"
	"strings"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/user"
)

func (d *describer) user(name string) error {
	u, err := account.UserByName(name)
	if err != nil {
		return err
	}
	groups, err := account.LocalGroupsOf(name)
	if err != nil {
		return err
	}
	primary := account.GroupName(u.GID)
	if primary == name {
		d.add("group.present", name, "gid", u.GID)
	}
	item := d.add("user.present", name, "uid", u.UID, "gid", primary, "home", u.Home, "shell", u.Shell)
	if groups = slices.DeleteFunc(groups, func(group string) bool { return group == primary }); len(groups) > 0 {
		item.Args.Set("groups", value.Of(groups))
	}
	for i, text := range user.ParseGecos(u.Gecos) {
		if text != "" {
			item.Args.Set(user.GecosFields[i], value.String(text))
		}
	}
	if _, err := os.Stat(u.Home); err != nil {
		item.Args.Set("createhome", value.Bool(false))
	}
	switch shadow, err := account.ShadowOf(name); {
	case account.IsNotFound(err):
	case err != nil:
		d.note("The password of %s is left out: %v", name, err)
	case strings.Trim(shadow.Hash, "!*") != "":
		item.Withheld = passwordHash
	}
	return nil
}

func (d *describer) group(name string) error {
	g, err := account.GroupByName(name)
	if err != nil {
		return err
	}
	if item := d.add("group.present", name, "gid", g.GID); len(g.Members) > 0 {
		item.Args.Set("members", value.Of(g.Members))
	}
	return nil
}
