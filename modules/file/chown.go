package file

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/value"
	"brine/modules"
)

type chownArgs struct {
	pathArgs
	ownerArgs
}

type ownerArgs struct {
	User  string `arg:"user" doc:"The owner, by name or uid."`
	Group string `arg:"group" doc:"The group, by name or gid."`
}

type chgrpArgs struct {
	pathArgs
	Group string `arg:"group,required" doc:"The group, by name or gid."`
}

type setModeArgs struct {
	pathArgs
	Mode Mode `arg:"mode,required" doc:"The mode."`
}

type userArgs struct {
	User string `arg:"user,required" alias:"uid" doc:"A name or uid."`
}

type groupArgs struct {
	Group string `arg:"group,required" alias:"gid" doc:"A name or gid."`
}

func ownerFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "file.chown", Doc: "Set the owner and group of a file.", Example: "/srv/app app app"},
			func(_ *modules.Host, a chownArgs) (value.Value, error) {
				return nil, a.chownDestination(string(a.Path))
			}),
		modules.Declare(function.Info{Name: "file.lchown", Doc: "Set the owner and group of a file, or of a link itself.", Example: "/srv/current app app"},
			func(_ *modules.Host, a chownArgs) (value.Value, error) {
				return nil, safepath.InFolder(string(a.Path), a.chown)
			}),
		modules.Declare(function.Info{Name: "file.chgrp", Doc: "Set the group of a file.", Example: "/srv/app app"},
			func(_ *modules.Host, a chgrpArgs) (value.Value, error) {
				return nil, ownerArgs{Group: a.Group}.chownDestination(string(a.Path))
			}),
		modules.Declare(function.Info{Name: "file.set_mode", Doc: "Set the mode of a file, and return it.", Example: "/etc/motd 0644"}, setMode),

		modules.Declare(idInfo("file.user_to_uid", "a user's uid"),
			func(_ *modules.Host, a userArgs) (value.Value, error) { return lookUpID(a.User, account.UID, nil) }),
		modules.Declare(idInfo("file.uid_to_user", "the name of a uid"),
			func(_ *modules.Host, a userArgs) (value.Value, error) {
				return lookUpID(a.User, account.UID, account.UserName)
			}),
		modules.Declare(idInfo("file.group_to_gid", "a group's gid"),
			func(_ *modules.Host, a groupArgs) (value.Value, error) { return lookUpID(a.Group, account.GID, nil) }),
		modules.Declare(idInfo("file.gid_to_group", "the name of a gid"),
			func(_ *modules.Host, a groupArgs) (value.Value, error) {
				return lookUpID(a.Group, account.GID, account.GroupName)
			}),
	}
}

// chownDestination follows a link, unless it dangles.
func (a ownerArgs) chownDestination(path string) error {
	if exists(path) {
		return safepath.AtDestination(path, a.chown)
	}
	return safepath.InFolder(path, a.chown)
}

func (a ownerArgs) chown(dir *os.Root, name string) error {
	if a == (ownerArgs{}) {
		return errors.New("give a user, a group or both")
	}
	perms, err := LookUpPerms(a.User, a.Group, "")
	if err != nil {
		return err
	}
	unchanged := new(-1)
	return dir.Lchown(name, *cmp.Or(perms.UID, unchanged), *cmp.Or(perms.GID, unchanged))
}

func setMode(_ *modules.Host, a setModeArgs) (Mode, error) {
	if !exists(string(a.Path)) {
		return "", fmt.Errorf("%s: File not found", a.Path)
	}
	return a.Mode, safepath.AtDestination(string(a.Path), Perms{Mode: a.Mode.Bits()}.SetIn)
}

func idInfo(name, what string) function.Info {
	return function.Info{Name: name, Effect: function.Reads, Doc: "Return " + what + ", or '' for an unknown name.", Example: "0"}
}

// lookUpID gives the id, or with nameOf its name.
func lookUpID(nameOrID string, idOf func(string) (int, error), nameOf func(int) string) (value.Value, error) {
	switch id, err := idOf(nameOrID); {
	case account.IsNotFound(err):
		return value.String(""), nil
	case nameOf == nil:
		return value.Int(id), err
	default:
		return nameOrNumber(nameOf, id), err
	}
}
