package user

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/modules"
	"brine/modules/group"
)

type (
	uidArgs struct {
		Named
		UID int `arg:"uid,required" doc:"The new user id."`
	}
	gidArgs struct {
		Named
		GID string `arg:"gid,required" doc:"The new primary group, by name or id."`
	}
	shellArgs struct {
		Named
		Shell string `arg:"shell,required" doc:"The new login shell."`
	}
	homeArgs struct {
		Named
		Home    string `arg:"home,required" doc:"The new home folder."`
		Persist bool   `arg:"persist" doc:"Move the old folder there."`
	}
	groupsArgs struct {
		Named
		Groups group.Names `arg:"groups,required" doc:"The groups besides the primary one."`
		Append bool        `arg:"append" doc:"Keep the groups that the user has."`
	}
	gecosArgs struct {
		Named
		Text string `arg:"value" alias:"fullname,roomnumber,workphone,homephone,other" doc:"The new text."`
	}
	renameArgs struct {
		Named
		NewName string `arg:"new_name,required" doc:"The new name."`
	}
)

func changeFunctions() []*modules.Func {
	functions := []*modules.Func{
		declareChange("user.chuid", "lena 4300", "Change a user's id.", func(_ account.User, a uidArgs) ([]string, error) {
			return []string{"--uid", fmt.Sprint(a.UID)}, nil
		}),
		declareChange("user.chgid", "lena staff", "Change a user's primary group.", func(_ account.User, a gidArgs) ([]string, error) {
			return []string{"--gid", a.GID}, nil
		}),
		declareChange("user.chshell", "lena /bin/zsh", "Change a user's login shell.", func(_ account.User, a shellArgs) ([]string, error) {
			return []string{"--shell", a.Shell}, nil
		}),
		declareChange("user.chhome", "lena /srv/lena persist=True", "Change a user's home folder.", func(u account.User, a homeArgs) ([]string, error) {
			if a.Persist && a.Home != u.Home {
				return []string{"--home", a.Home, "--move-home"}, nil
			}
			return []string{"--home", a.Home}, nil
		}),
		declareChange("user.chgroups", "lena adm,audio append=True", "Change the groups that a user is a member of.", func(_ account.User, a groupsArgs) ([]string, error) {
			return GroupOptions(a.Groups, a.Append), nil
		}),
		declareChange("user.rename", "lena helena", "Change a user's name.", func(_ account.User, a renameArgs) ([]string, error) {
			if _, err := account.UserByName(a.NewName); err == nil {
				return nil, fmt.Errorf("User '%s' already exists", a.NewName)
			}
			return []string{"--login", a.NewName}, nil
		}),
	}
	for i, field := range GecosFields {
		functions = append(functions, declareChange("user.ch"+field, "lena TEXT", "Change the "+field+" part of a user's comment.", func(u account.User, a gecosArgs) ([]string, error) {
			gecos := ParseGecos(u.Gecos)
			gecos[i] = a.Text
			return []string{"--comment", gecos.String()}, gecos.Check()
		}))
	}
	return functions
}

func (n Named) user() string { return n.Name }

// declareChange declares a function that runs usermod with some options.
func declareChange[A interface{ user() string }](name, example, doc string, options func(account.User, A) ([]string, error)) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Example: example, Lacks: lacks}, func(h *modules.Host, a A) (bool, error) {
		u, err := account.UserByName(a.user())
		if account.IsNotFound(err) {
			return false, fmt.Errorf("User '%s' does not exist", a.user())
		} else if err != nil {
			return false, err
		}
		args, err := options(u, a)
		if err != nil {
			return false, err
		}
		return h.Succeeded(Modify(h, u.Name, args))
	})
}

// GroupOptions returns the options for Modify that set a user's groups, or add to them.
func GroupOptions(groups []string, add bool) []string {
	if add {
		return []string{"--append", "--groups", strings.Join(groups, ",")}
	}
	return []string{"--groups", strings.Join(groups, ",")}
}

// Modify runs usermod on a user.
func Modify(h *modules.Host, name string, options []string) error {
	_, err := h.Exec("usermod", slices.Concat(options, []string{"--", name})...)
	return err
}
