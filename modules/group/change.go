package group

import (
	"slices"
	"strconv"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/modules"
)

// Spec describes a group to make.
type Spec struct {
	Named
	GID       string `arg:"gid" doc:"The group id. The default is the next free one."`
	System    bool   `arg:"system" doc:"Take a new group's id from the range for system accounts."`
	NonUnique bool   `arg:"non_unique" doc:"Allow an id that another group has."`
}

type (
	gidArgs struct {
		Named
		GID       int  `arg:"gid,required" doc:"The new group id."`
		NonUnique bool `arg:"non_unique" doc:"Allow an id that another group has."`
	}
	memberArgs struct {
		Named
		User string `arg:"username,required" doc:"The user's name."`
	}
	membersArgs struct {
		Named
		Members Names `arg:"members_list,required" doc:"All of the members."`
	}
)

func changeFunctions() []*modules.Func {
	return []*modules.Func{
		declareChange("group.add", "crew gid=4600", "Make a group.", Add),
		declareChange("group.delete", "crew", "Remove a group.", func(h *modules.Host, a Named) error { return Delete(h, a.Name) }),
		declareChange("group.chgid", "crew 4700", "Change a group's id.", func(h *modules.Host, a gidArgs) error { return SetGID(h, a.Name, a.GID, a.NonUnique) }),
		declareChange("group.adduser", "crew lena", "Add a member to a group.", func(h *modules.Host, a memberArgs) error { return AddMember(h, a.Name, a.User) }),
		declareChange("group.deluser", "crew lena", "Remove a member from a group.", func(h *modules.Host, a memberArgs) error { return RemoveMember(h, a.Name, a.User) }),
		declareChange("group.members", "crew lena,greta", "Replace a group's members.", func(h *modules.Host, a membersArgs) error { return SetMembers(h, a.Name, a.Members) }),
	}
}

func declareChange[A any](name, example, doc string, change func(*modules.Host, A) error) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Example: example, Lacks: lacks},
		func(h *modules.Host, a A) (bool, error) { return h.Succeeded(change(h, a)) })
}

func run(h *modules.Host, program, group string, options ...string) error {
	_, err := h.Exec(program, append(options, "--", group)...)
	return err
}

func gidOptions(gid string, nonUnique bool) []string {
	switch {
	case gid == "":
		return nil
	case nonUnique:
		return []string{"--gid", gid, "--non-unique"}
	}
	return []string{"--gid", gid}
}

// Add makes a group.
func Add(h *modules.Host, s Spec) error {
	options := gidOptions(s.GID, s.NonUnique)
	if s.System {
		options = append(options, "--system")
	}
	return run(h, "groupadd", s.Name, options...)
}

// Delete removes a group.
func Delete(h *modules.Host, name string) error { return run(h, "groupdel", name) }

// SetGID changes a group's id.
func SetGID(h *modules.Host, name string, gid int, nonUnique bool) error {
	return run(h, "groupmod", name, gidOptions(strconv.Itoa(gid), nonUnique)...)
}

// SetMembers replaces a group's members.
func SetMembers(h *modules.Host, name string, members []string) error {
	return run(h, "gpasswd", name, "--members", strings.Join(members, ","))
}

// AddMember adds a user to a group.
func AddMember(h *modules.Host, name, user string) error {
	return run(h, "gpasswd", name, "--add", user)
}

// RemoveMember removes a user from a group, if they are in it.
func RemoveMember(h *modules.Host, name, user string) error {
	if g, err := account.GroupByName(name); account.IsNotFound(err) || err == nil && !slices.Contains(g.Members, user) {
		return nil
	}
	return run(h, "gpasswd", name, "--delete", user)
}
