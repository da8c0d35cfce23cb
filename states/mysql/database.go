package mysql

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/mysql"
	"brine/states"
	"brine/states/toolplan"
)

type databaseArgs struct {
	Name string `arg:"name,required" doc:"The database."`
	mysql.Connection
}

type databasePresentArgs struct {
	databaseArgs
	mysql.Encoding
}

func databasePresent() *states.Func {
	return declare(function.Info{
		Name: "mysql_database.present", Doc: "Ensures that a MySQL database exists.", Example: "- name: shop\n- character_set: utf8mb4",
	}, func(client mysql.Client, a databasePresentArgs) (*states.Change, error) {
		now, found, err := client.Database(a.Name)
		if !found {
			return toolplan.Step{
				Would: fmt.Sprintf("Database %s is not present and needs to be created", a.Name), Did: fmt.Sprintf("The database %s has been created", a.Name),
				Changes: value.MapOf(a.Name, "Present"), Effects: []states.Effect{{Action: states.Create, Kind: states.MySQLDatabase, Name: a.Name}},
			}.By(func() error { return client.CreateDatabase(a.Name, a.Encoding) }), err
		}
		var needs []string
		if differs(a.CharacterSet, now.CharacterSet) {
			needs = append(needs, fmt.Sprintf("Database character set %s != %s needs to be updated", a.CharacterSet, now.CharacterSet))
		}
		if differs(a.Collate, now.Collate) {
			needs = append(needs, fmt.Sprintf("Database collate %s != %s needs to be updated", a.Collate, now.Collate))
		}
		if len(needs) == 0 {
			return states.Unchanged("Database %s is already present", a.Name), nil
		}
		needs = append(needs, fmt.Sprintf("Database %s is going to be updated", a.Name))
		return &states.Change{Comment: strings.Join(needs, "\n"), Apply: func() (states.Outcome, error) { return a.alter(client, now) }}, nil
	})
}

// differs knows that servers show utf8 as utf8mb3.
func differs(wanted, now string) bool {
	plain := func(name string) string { return strings.Replace(strings.ToLower(name), "utf8mb3", "utf8", 1) }
	return wanted != "" && plain(wanted) != plain(now)
}

func (a databasePresentArgs) alter(client mysql.Client, before mysql.Encoding) (states.Outcome, error) {
	if err := client.AlterDatabase(a.Name, a.Encoding); err != nil {
		return states.Outcome{}, err
	}
	now, _, err := client.Database(a.Name)
	changes := value.NewMap(0)
	if now.Collate != before.Collate {
		changes.Set("collate", value.MapOf("before", before.Collate, "now", now.Collate))
	}
	if now.CharacterSet != before.CharacterSet {
		changes.Set("character_set", value.MapOf("before", before.CharacterSet, "now", now.CharacterSet))
	}
	return states.Outcome{Comment: fmt.Sprintf("Database %s has been updated", a.Name), Changes: changes}, err
}

func databaseAbsent() *states.Func {
	return declare(function.Info{
		Name: "mysql_database.absent", Doc: "Ensures that a MySQL database does not exist.", Example: "- name: test",
	}, func(client mysql.Client, a databaseArgs) (*states.Change, error) {
		if _, found, err := client.Database(a.Name); !found {
			return states.Unchanged("Database %s is not present, so it cannot be removed", a.Name), err
		}
		return toolplan.Step{
			Would: fmt.Sprintf("Database %s is present and needs to be removed", a.Name), Did: fmt.Sprintf("Database %s has been removed", a.Name),
			Changes: value.MapOf(a.Name, "Absent"), Effects: []states.Effect{{Action: states.Remove, Kind: states.MySQLDatabase, Name: a.Name}},
		}.By(func() error { return client.DropDatabase(a.Name) }), mysql.CheckRemovable(a.Name)
	})
}
