package user

import (
	"slices"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type getentArgs struct {
	Refresh bool `arg:"refresh" doc:"Makes no difference: the answer is always fresh."`
}

func infoFunctions() []*modules.Func {
	reads := func(name, example, doc string) function.Info {
		return function.Info{Name: name, Doc: doc, Example: example, Effect: function.Reads, Lacks: lacks}
	}
	return []*modules.Func{
		modules.Declare(reads("user.info", "root", "Describe a user, or return an empty map if there is none."),
			func(_ *modules.Host, a Named) (*value.Map, error) { return Info(a.Name) }),
		modules.Declare(reads("user.getent", "", "Describe every user."), getent),
		modules.Declare(reads("user.list_users", "", "List the names of all users."), listUsers),
		modules.Declare(reads("user.list_groups", "root", "List a user's groups, the primary one included."), listGroups),
		modules.Declare(reads("user.primary_group", "root", "Return the name of a user's primary group."), primaryGroup),
	}
}

// Info describes a user. The map is empty if there is none.
func Info(name string) (*value.Map, error) {
	u, err := account.UserByName(name)
	if account.IsNotFound(err) {
		return value.NewMap(0), nil
	} else if err != nil {
		return nil, err
	}
	return describe(u)
}

func describe(u account.User) (*value.Map, error) {
	groups, err := groupNames(u)
	info := value.MapOf("gid", u.GID, "groups", groups, "home", u.Home, "name", u.Name, "passwd", u.Password, "shell", u.Shell, "uid", u.UID)
	for i, text := range ParseGecos(u.Gecos) {
		info.Set(GecosFields[i], value.String(text))
	}
	return info, err
}

func groupNames(u account.User) ([]string, error) {
	names, err := account.LocalGroupsOf(u.Name) // also those that share a gid
	if err != nil {
		return nil, err
	}
	gids, err := u.GroupIDs()
	for _, gid := range gids {
		if group, err := account.GroupByID(gid); err == nil {
			names = append(names, group.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func getent(*modules.Host, getentArgs) ([]*value.Map, error) {
	users, err := account.Users()
	infos := make([]*value.Map, len(users))
	for i := 0; i < len(users) && err == nil; i++ {
		infos[i], err = describe(users[i])
	}
	return infos, err
}

func listUsers(*modules.Host, modules.NoArgs) (names []string, err error) {
	users, err := account.Users()
	for _, u := range users {
		names = append(names, u.Name)
	}
	slices.Sort(names)
	return names, err
}

func listGroups(_ *modules.Host, a Named) ([]value.Value, error) {
	info, err := Info(a.Name)
	return value.Listed(info.At("groups")), err
}

func primaryGroup(_ *modules.Host, a Named) (string, error) {
	u, err := account.UserByName(a.Name)
	if err != nil {
		return "", err
	}
	return account.GroupName(u.GID), nil
}
