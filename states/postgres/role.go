package postgres

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/postgres"
	"brine/states"
	"brine/states/toolplan"
)

type roleArgs struct {
	nameArgs
	postgres.Role
	RolePassword    value.Value `arg:"password,secret" doc:"The password or its hash; False for none."`
	DefaultPassword value.Value `arg:"default_password,secret" doc:"A password for a new role, which is not enforced afterwards."`
	RefreshPassword bool        `arg:"refresh_password" doc:"Set the password on every run, for a server that does not show its hashes."`
}

func userPresent() *states.Func {
	return declare(function.Info{Name: "postgres_user.present", Doc: "Ensures that a PostgreSQL user exists.", Example: "- name: app\n- password: secret"},
		func(s postgres.Client, a roleArgs) (*states.Change, error) { return a.present(s, "User") })
}

func groupPresent() *states.Func {
	return declare(function.Info{Name: "postgres_group.present", Doc: "Ensures that a PostgreSQL group exists.", Example: "- name: readers"},
		func(s postgres.Client, a roleArgs) (*states.Change, error) { return a.present(s, "Group") })
}

func userAbsent() *states.Func {
	return declare(function.Info{Name: "postgres_user.absent", Doc: "Ensures that a PostgreSQL user does not exist.", Example: "- name: app"},
		func(s postgres.Client, a nameArgs) (*states.Change, error) { return roleAbsent(s, "User", a.Name) })
}

func groupAbsent() *states.Func {
	return declare(function.Info{Name: "postgres_group.absent", Doc: "Ensures that a PostgreSQL group does not exist.", Example: "- name: readers"},
		func(s postgres.Client, a nameArgs) (*states.Change, error) { return roleAbsent(s, "Group", a.Name) })
}

func (a roleArgs) present(s postgres.Client, noun string) (*states.Change, error) {
	a.Secret = a.RolePassword
	now, found, err := find(func() (postgres.Listing, error) { return s.Roles(a.Secret != nil && !a.RefreshPassword) }, a.Name)
	if err != nil {
		return nil, err
	}
	if !found {
		if a.Secret == nil {
			a.Secret = a.DefaultPassword
		}
		return creation(noun, a.Name, states.Effect{Action: states.Create, Kind: role, Name: a.Name}).
			By(func() error { return s.CreateRole(a.Name, noun == "User", a.Role) }), nil
	}
	differences, err := s.Differences(a.Name, a.Role, now)
	if a.RefreshPassword && a.Secret != nil {
		differences.Set("password", value.Bool(true))
	}
	if err != nil || differences.Len() == 0 {
		return states.Unchanged("%s %s is already present", noun, a.Name), err
	}
	changes := value.MapOf(a.Name, differences)
	return toolplan.Step{
		Would: fmt.Sprintf("%s %s is set to be updated", noun, a.Name), Did: fmt.Sprintf("The %s %s has been updated", strings.ToLower(noun), a.Name),
		Predicted: changes, Changes: changes,
	}.By(func() error { return s.AlterRole(a.Name, a.Role, differences) }), nil
}

func roleAbsent(s postgres.Client, noun, name string) (*states.Change, error) {
	return absent(noun, name, func() (postgres.Listing, error) { return s.Roles(false) }, func() error { return s.Drop("ROLE", name) },
		states.Effect{Action: states.Remove, Kind: role, Name: name})
}
