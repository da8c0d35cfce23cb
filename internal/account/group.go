package account

import (
	"slices"
	"strconv"
	"strings"
)

// Group is an entry of the group database.
type Group struct {
	Name     string
	Password string
	GID      int
	Members  []string // shared: not to be changed
}

func (g Group) keys() (string, int) { return g.Name, g.GID }

var groups = database[Group]{kind: "group", service: "group", path: "/etc/group", parse: parseGroup}

func parseGroup(fields []string) (Group, bool) {
	if len(fields) != 4 {
		return Group{}, false
	}
	gid, ok := parseID(fields[2])
	members := strings.FieldsFunc(fields[3], func(r rune) bool { return r == ',' })
	return Group{fields[0], fields[1], gid, slices.Clip(members)}, ok
}

// GroupByName returns a group, or a *NotFoundError.
func GroupByName(name string) (Group, error) { return groups.byName(name) }

// GroupByID returns the first group with a gid, or a *NotFoundError.
func GroupByID(gid int) (Group, error) { return groups.byID(gid) }

// FindGroup returns the group with a name or, failing that, with that gid.
func FindGroup(nameOrID string) (Group, error) { return groups.find(nameOrID) }

// GID is FindGroup for a file's group, where any number will do.
func GID(nameOrID string) (int, error) { return groups.id(nameOrID) }

// GroupName returns the name of a gid, or the number if it has none.
func GroupName(gid int) string {
	if group, err := GroupByID(gid); err == nil {
		return group.Name
	}
	return strconv.Itoa(gid)
}

// Groups returns every group that the name services list, the local ones first.
func Groups() ([]Group, error) { return groups.all() }

// LocalGroupsOf returns the names of the groups in /etc/group that list a user as a member.
func LocalGroupsOf(user string) ([]string, error) {
	local, err := groups.local()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, group := range local.entries {
		if slices.Contains(group.Members, user) {
			names = append(names, group.Name)
		}
	}
	return names, nil
}

// GroupIDs returns the gids that the user has after logging in, the primary one first.
func (u User) GroupIDs() ([]int, error) {
	names, err := LocalGroupsOf(u.Name)
	if err != nil {
		return nil, err
	}
	if hasOtherSources("group") {
		line, err := getent("initgroups", u.Name)
		if err != nil {
			return nil, err
		}
		names = append(names, strings.Fields(strings.TrimPrefix(line, u.Name))...)
	}
	gids := []int{u.GID}
	for _, name := range names {
		gid, err := GID(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(gids, gid) {
			gids = append(gids, gid)
		}
	}
	return gids, nil
}
