package postgres

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/postgres"
	"brine/states"
	"brine/states/toolplan"
)

type schemaArgs struct {
	Database string `arg:"dbname,required" doc:"The database."`
	Name     string `arg:"name,required" doc:"The schema."`
	postgres.Login
}

func (a schemaArgs) connection() postgres.Connection { return a.To(a.Database) }

func (a schemaArgs) step(would, did string, change any) toolplan.Step {
	return toolplan.Step{Would: fmt.Sprintf(would, a.Name, a.Database), Did: fmt.Sprintf(did, a.Name, a.Database), Changes: value.MapOf(a.Name, change)}
}

type schemaPresentArgs struct {
	schemaArgs
	Owner string `arg:"owner" doc:"Its owner."`
}

func schemaPresent() *states.Func {
	return declare(function.Info{
		Name: "postgres_schema.present", Doc: "Ensures that a schema exists in a PostgreSQL database.", Example: "- name: sales\n- dbname: shop",
	}, func(s postgres.Client, a schemaPresentArgs) (*states.Change, error) {
		switch now, found, err := find(s.Schemas, a.Name); {
		case err != nil:
			return nil, err
		case !found:
			return a.step("Schema %s is set to be created in database %s.", "Schema %s has been created in database %s", "Present").
				By(func() error { return s.CreateSchema(a.Name, a.Owner) }), nil
		case differs(a.Owner, now.Text("owner")):
			return a.step("Schema %s in database %s is set to get another owner", "Schema %s in database %s has got another owner", value.MapOf("owner", a.Owner)).
				By(func() error { return s.SetOwner("SCHEMA", a.Name, a.Owner) }), nil
		}
		return states.Unchanged("Schema %s already exists in database %s", a.Name, a.Database), nil
	})
}

func schemaAbsent() *states.Func {
	return declare(function.Info{
		Name: "postgres_schema.absent", Doc: "Ensures that a schema does not exist. One that is not empty is not removed.", Example: "- name: sales\n- dbname: shop",
	}, func(s postgres.Client, a schemaArgs) (*states.Change, error) {
		if schemas, err := s.Schemas(); !schemas.Has(a.Name) {
			return states.Unchanged("Schema %s is not present in database %s, so it cannot be removed", a.Name, a.Database), err
		}
		return a.step("Schema %s is set to be removed from database %s", "Schema %s has been removed from database %s", "Absent").
			By(func() error { return s.Drop("SCHEMA", a.Name) }), nil
	})
}
