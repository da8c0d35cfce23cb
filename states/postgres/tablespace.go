package postgres

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/postgres"
	"brine/states"
	"brine/states/toolplan"
)

type tablespaceArgs struct {
	nameArgs
	Directory string     `arg:"directory,required" doc:"Its folder, which must exist and belong to the server's user."`
	Options   *value.Map `arg:"options" doc:"Options such as seq_page_cost."`
	Owner     string     `arg:"owner" doc:"Its owner."`
}

func tablespacePresent() *states.Func {
	return declare(function.Info{
		Name: "postgres_tablespace.present", Doc: "Ensures that a PostgreSQL tablespace exists.", Example: "- name: fast\n- directory: /srv/fast",
	}, func(s postgres.Client, a tablespaceArgs) (*states.Change, error) {
		now, found, err := find(s.Tablespaces, a.Name)
		if !found {
			return creation("Tablespace", a.Name).By(func() error { return s.CreateTablespace(a.Name, a.Directory, a.Owner, a.Options) }), err
		}
		if now.Text("Location") != filepath.Clean(a.Directory) {
			return nil, fmt.Errorf("Tablespace %s is not at the right location, but at %s; it would have to be dropped", a.Name, now.Text("Location"))
		}
		differences := a.differences(now)
		if differences.Len() == 0 {
			return states.Unchanged("Tablespace %s is already present", a.Name), nil
		}
		return toolplan.Step{
			Would: fmt.Sprintf("Tablespace %s is set to be altered", a.Name), Did: fmt.Sprintf("Tablespace %s has been altered", a.Name), Changes: value.MapOf(a.Name, differences),
		}.By(func() (err error) {
			if differences.Has("options") {
				err = s.SetTablespaceOptions(a.Name, a.Options)
			}
			if err == nil && differences.Has("owner") {
				err = s.SetOwner("TABLESPACE", a.Name, a.Owner)
			}
			return err
		}), nil
	})
}

func (a tablespaceArgs) differences(now postgres.Row) *value.Map {
	differences := value.NewMap(0)
	if differs(a.Owner, now.Text("Owner")) {
		differences.Set("owner", value.String(a.Owner))
	}
	options := strings.Split(strings.Trim(now.Text("Opts"), "{}"), ",")
	for name, wanted := range a.Options.All() {
		if !slices.Contains(options, value.Str(name)+"="+value.Str(wanted)) {
			differences.Merge(value.MapOf("options", value.MapOf(value.Str(name), wanted)), false)
		}
	}
	return differences
}

func tablespaceAbsent() *states.Func {
	return declare(function.Info{
		Name: "postgres_tablespace.absent", Doc: "Ensures that a PostgreSQL tablespace does not exist.", Example: "- name: fast",
	}, func(s postgres.Client, a nameArgs) (*states.Change, error) {
		return absent("Tablespace", a.Name, s.Tablespaces, func() error { return s.Drop("TABLESPACE", a.Name) })
	})
}
