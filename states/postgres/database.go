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

type databaseArgs struct {
	nameArgs
	postgres.Database
	OwnerRecurse bool `arg:"owner_recurse" doc:"When the owner changes, give it the schemas, tables and routines too."`
}

func databasePresent() *states.Func {
	return declare(function.Info{
		Name: "postgres_database.present", Doc: "Ensures that a PostgreSQL database exists.", Example: "- name: shop\n- owner: app",
	}, func(s postgres.Client, a databaseArgs) (*states.Change, error) {
		now, found, err := find(s.Databases, a.Name)
		switch {
		case err != nil:
			return nil, err
		case !found:
			return creation("Database", a.Name, states.Effect{Action: states.Create, Kind: states.PostgresDatabase, Name: a.Name}).
				By(func() error { return s.CreateDatabase(a.Name, a.Database) }), nil
		case differs(plain(a.Encoding), plain(now.Text("Encoding"))) || differs(plain(a.Collate), plain(now.Text("Collate"))) || differs(plain(a.Ctype), plain(now.Text("Ctype"))):
			return nil, fmt.Errorf("Database %s has wrong parameters which couldn't be changed on fly. It has the encoding %s, lc_collate %s and lc_ctype %s.",
				a.Name, now.Text("Encoding"), now.Text("Collate"), now.Text("Ctype"))
		case !differs(a.Owner, now.Text("Owner")) && !differs(a.Tablespace, now.Text("Tablespace")):
			return states.Unchanged("Database %s is already present", a.Name), nil
		}
		return toolplan.Step{
			Would: fmt.Sprintf("Database %s exists, but parameters need to be changed", a.Name), Did: fmt.Sprintf("Parameters for database %s have been changed", a.Name),
			Changes: value.MapOf(a.Name, "Parameters changed"),
		}.By(func() error { return a.alter(s, now) }), nil
	})
}

// plain makes UTF-8 and utf8 one spelling.
func plain(name string) string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
}

func (a databaseArgs) alter(s postgres.Client, now postgres.Row) error {
	if differs(a.Tablespace, now.Text("Tablespace")) {
		if err := s.MoveDatabase(a.Name, a.Tablespace); err != nil {
			return err
		}
	}
	if !differs(a.Owner, now.Text("Owner")) {
		return nil
	}
	// The contents go first, so that after a failure the next run tries again.
	if a.OwnerRecurse {
		if err := s.GiveContents(a.Name, a.Owner); err != nil {
			return err
		}
	}
	return s.SetOwner("DATABASE", a.Name, a.Owner)
}

func databaseAbsent() *states.Func {
	return declare(function.Info{
		Name: "postgres_database.absent", Doc: "Ensures that a PostgreSQL database does not exist.", Example: "- name: shop",
	}, func(s postgres.Client, a nameArgs) (*states.Change, error) {
		return absent("Database", a.Name, s.Databases, func() error { return s.Drop("DATABASE", a.Name) },
			states.Effect{Action: states.Remove, Kind: states.PostgresDatabase, Name: a.Name})
	})
}
