// Package postgres holds the states of a PostgreSQL server. It may import states, toolplan, modules/postgres and the packages below them.
package postgres

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/postgres"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		userPresent(), userAbsent(), groupPresent(), groupAbsent(), databasePresent(), databaseAbsent(), schemaPresent(), schemaAbsent(),
		extensionPresent(), extensionAbsent(), privilegesPresent(), privilegesAbsent(), tablespacePresent(), tablespaceAbsent(), clusterPresent(), clusterAbsent(),
	}
}

const role states.Kind = "postgres role"

type serverArgs struct {
	MaintenanceDB string `arg:"maintenance_db" doc:"The database to connect to; by default, postgres.maintenance_db, or postgres."`
	postgres.Login
}

func (a serverArgs) connection() postgres.Connection { return a.To(a.MaintenanceDB) }

type nameArgs struct {
	Name string `arg:"name,required" doc:"The name."`
	serverArgs
}

type connected interface{ connection() postgres.Connection }

func unreachable(err error) bool {
	_, is := errors.AsType[*postgres.UnreachableError](err)
	return is
}

func declare[A connected](info function.Info, observe func(postgres.Client, A) (*states.Change, error)) *states.Func {
	return toolplan.DeclareClient(info, unreachable, func(c *states.Context, a A) (*states.Change, error) {
		client, err := a.connection().Open(c.Host)
		if err != nil {
			return nil, err
		}
		return observe(client, a)
	})
}

// find looks for something that a state is to have.
func find(list func() (postgres.Listing, error), name string) (postgres.Row, bool, error) {
	if err := postgres.CheckName(name); err != nil {
		return postgres.Row{}, false, err
	}
	all, err := list()
	row, found := all.Find(name)
	return row, found, err
}

// creation is the step that makes something, whose noun is such as "Database".
func creation(noun, name string, effects ...states.Effect) toolplan.Step {
	return toolplan.Step{
		Would: fmt.Sprintf("%s %s is set to be created", noun, name), Did: fmt.Sprintf("The %s %s has been created", strings.ToLower(noun), name),
		Changes: value.MapOf(name, "Present"), Effects: effects,
	}
}

// absent returns the Change that removes something.
func absent(noun, name string, list func() (postgres.Listing, error), remove func() error, effects ...states.Effect) (*states.Change, error) {
	if all, err := list(); !all.Has(name) {
		return states.Unchanged("%s %s is not present, so it cannot be removed", noun, name), err
	}
	return removal(noun, name, effects...).By(remove), nil
}

func removal(noun, name string, effects ...states.Effect) toolplan.Step {
	return toolplan.Step{
		Would: fmt.Sprintf("%s %s is set to be removed", noun, name), Did: fmt.Sprintf("%s %s has been removed", noun, name), Changes: value.MapOf(name, "Absent"),
		Effects: effects,
	}
}

// differs says whether something is wanted, and is not what there is.
func differs(wanted, now string) bool { return wanted != "" && wanted != now }
