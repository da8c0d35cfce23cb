package postgres

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkg/pkgversion"
	"brine/modules/postgres"
	"brine/states"
	"brine/states/toolplan"
)

type extensionArgs struct {
	nameArgs
	postgres.Extension
	IfNotExists bool `arg:"if_not_exists" default:"True" doc:"Succeed if it has appeared meanwhile."`
}

func (a extensionArgs) step(verb string) toolplan.Step {
	return toolplan.Step{
		Would: fmt.Sprintf("Extension %s is set to be %s", a.Name, strings.ToLower(verb)), Did: fmt.Sprintf("The extension %s has been %s", a.Name, strings.ToLower(verb)),
		Changes: value.MapOf(a.Name, verb),
	}
}

func extensionPresent() *states.Func {
	return declare(function.Info{
		Name: "postgres_extension.present", Doc: "Ensures that a PostgreSQL database has an extension, in this version or a later one.",
		Example: "- name: hstore\n- maintenance_db: shop", Lacks: []string{"from_version"},
	}, func(s postgres.Client, a extensionArgs) (*states.Change, error) {
		now, found, err := find(s.Extensions, a.Name)
		if !found {
			return a.step("Installed").By(func() error { return s.CreateExtension(a.Name, a.IfNotExists, a.Extension) }), err
		}
		var needed postgres.Extension
		if a.Version != "" && pkgversion.Debian(now.Text("extversion"), a.Version) < 0 {
			needed.Version = a.Version
		}
		if now.Text("extrelocatable") == "t" && a.Schema != now.Text("schema_name") {
			needed.Schema = a.Schema
		}
		if needed == (postgres.Extension{}) {
			return states.Unchanged("Extension %s is already present", a.Name), nil
		}
		return a.step("Upgraded").By(func() error { return s.AlterExtension(a.Name, needed) }), nil
	})
}

type extensionAbsentArgs struct {
	nameArgs
	postgres.Removal
}

func extensionAbsent() *states.Func {
	return declare(function.Info{
		Name: "postgres_extension.absent", Doc: "Ensures that a PostgreSQL database does not have an extension.", Example: "- name: hstore\n- maintenance_db: shop",
	}, func(s postgres.Client, a extensionAbsentArgs) (*states.Change, error) {
		return absent("Extension", a.Name, s.Extensions, func() error { return s.DropExtension(a.Name, a.Removal) })
	})
}
