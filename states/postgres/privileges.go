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

type privilegesArgs struct {
	postgres.Grant
	serverArgs
}

func (a privilegesArgs) step(verb, change string) toolplan.Step {
	what := strings.Join(a.Privileges, ",")
	if a.IsMembership() {
		what = a.Object
	}
	return toolplan.Step{
		Would: fmt.Sprintf("The privilege(s): %s are set to be %s %s", what, verb, a.Role), Did: fmt.Sprintf("The privilege(s): %s have been %s %s", what, verb, a.Role),
		Changes: value.MapOf(a.Role, change),
	}
}

func privilegesPresent() *states.Func {
	return declare(function.Info{
		Name: "postgres_privileges.present", Doc: "Ensures that a PostgreSQL role has privileges on an object.",
		Example: "- name: app\n- object_name: orders\n- object_type: table\n- privileges: [SELECT]\n- maintenance_db: shop",
	}, func(s postgres.Client, a privilegesArgs) (*states.Change, error) {
		if holding, err := s.Holding(a.Grant); err != nil || holding.All {
			return states.Unchanged("The requested privilege(s) are already set"), err
		}
		return a.step("granted to", "Present").By(func() error { return s.Grant(a.Grant) }), nil
	})
}

func privilegesAbsent() *states.Func {
	return declare(function.Info{
		Name: "postgres_privileges.absent", Doc: "Ensures that a PostgreSQL role has none of some privileges on an object.",
		Example: "- name: app\n- object_name: orders\n- object_type: table\n- privileges: [DELETE]\n- maintenance_db: shop",
	}, func(s postgres.Client, a privilegesArgs) (*states.Change, error) {
		if holding, err := s.Holding(a.Grant); !holding.Any {
			return states.Unchanged("The requested privilege(s) are not set so cannot be revoked"), err
		}
		return a.step("revoked from", "Absent").By(func() error { return s.Revoke(a.Grant) }), nil
	})
}
