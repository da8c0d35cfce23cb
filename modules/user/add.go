package user

import (
	"cmp"
	"slices"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/modules"
	"brine/modules/group"
)

// Account describes a user to make.
type Account struct {
	Named
	UID    string      `arg:"uid" doc:"The user id. The default is the next free one."`
	GID    string      `arg:"gid" doc:"The primary group, by name or id. It must exist."`
	Groups group.Names `arg:"groups" doc:"The user's other groups. They must exist."`
	Home   string      `arg:"home" doc:"The home folder."`
	Shell  string      `arg:"shell" doc:"The login shell."`
	Unique bool        `arg:"unique" default:"True" doc:"Refuse a uid that another user has."`
	System bool        `arg:"system" doc:"Take a new user's uid from the range for system accounts."`
	GecosArgs
	CreateHome bool  `arg:"createhome" default:"True" doc:"Make the home folder."`
	NoLogInit  bool  `arg:"nologinit" doc:"Leave a new user out of the lastlog and faillog databases."`
	UserGroup  *bool `arg:"usergroup" doc:"Without gid, give the user a primary group of the same name. The default is in login.defs."`
}

func addFunction() *modules.Func {
	return modules.Declare(function.Info{Name: "user.add", Doc: "Make a user.", Example: "lena groups='[adm]' shell=/bin/bash", Lacks: lacks},
		func(h *modules.Host, a Account) (bool, error) { return h.Succeeded(Add(h, a)) })
}

// JoinsNamesake says whether an existing group of the user's name is to be the primary one.
// That has to be asked for, since such a group may have rights.
func (a Account) JoinsNamesake() bool {
	return a.GID == "" && *cmp.Or(a.UserGroup, new(slices.Contains(a.Groups, a.Name)))
}

// Add makes a user.
func Add(h *modules.Host, a Account) error {
	gecos := a.Over(Gecos{})
	if err := gecos.Check(); err != nil {
		return err
	}
	if a.JoinsNamesake() {
		if _, err := account.GroupByName(a.Name); err == nil {
			a.GID = a.Name
		}
	}
	if len(a.Groups) == 1 && a.GID != "" {
		if primary, err := account.FindGroup(a.GID); err == nil && primary.Name == a.Groups[0] {
			a.Groups = nil
		}
	}
	var args []string
	for _, option := range [][2]string{
		{"--uid", a.UID}, {"--gid", a.GID}, {"--groups", strings.Join(a.Groups, ",")},
		{"--home-dir", a.Home}, {"--shell", a.Shell}, {"--comment", gecos.String()},
	} {
		if option[1] != "" {
			args = append(args, option[:]...)
		}
	}
	for flag, set := range map[string]bool{
		"--create-home": a.CreateHome, "--no-create-home": !a.CreateHome,
		"--user-group": a.GID == "" && a.UserGroup != nil && *a.UserGroup, "--no-user-group": a.UserGroup != nil && !*a.UserGroup,
		"--non-unique": !a.Unique && a.UID != "", "--system": a.System, "--no-log-init": a.NoLogInit,
	} {
		if set {
			args = append(args, flag)
		}
	}
	_, err := h.Exec("useradd", append(args, "--", a.Name)...)
	return err
}
