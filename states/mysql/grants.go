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

type grantsArgs struct {
	Name string `arg:"name,required" doc:"Only a label."`
	mysql.Grant
	mysql.Connection
}

func (a grantsArgs) describe(preposition string) string {
	return fmt.Sprintf("Grant %s on %s %s %s", strings.Join(a.Privileges, ","), a.Database, preposition, a.Account())
}

type grantsPresentArgs struct {
	grantsArgs
	RevokeFirst bool      `arg:"revoke_first" doc:"When something has to be granted, take away the account's other privileges on the object."`
	SSL         mysql.SSL `arg:"ssl_option" doc:"What the account's connections must have, set along with the grant: SSL, X509, SUBJECT, ISSUER or CIPHER."`
}

func grantsPresent() *states.Func {
	return declare(function.Info{
		Name: "mysql_grants.present", Doc: "Ensures that a MySQL account has privileges.", Example: "- grant: select,insert\n- database: shop.*\n- user: app",
	}, func(client mysql.Client, a grantsPresentArgs) (*states.Change, error) {
		holding, err := client.Holding(a.Grant)
		if err != nil || holding.All() {
			return states.Unchanged("%s is already present", a.describe("to")), err
		}
		return toolplan.Step{
			Would: fmt.Sprintf("MySQL grant %s is set to be created", a.Name), Did: a.describe("to") + " has been added", Changes: value.MapOf(a.Name, "Present"),
		}.By(func() error { return holding.Give(a.SSL, a.RevokeFirst) }), nil
	})
}

func grantsAbsent() *states.Func {
	return declare(function.Info{
		Name: "mysql_grants.absent", Doc: "Ensures that a MySQL account has none of some privileges on an object.", Example: "- grant: drop\n- database: shop.*\n- user: app",
	}, func(client mysql.Client, a grantsArgs) (*states.Change, error) {
		holding, err := client.Holding(a.Grant)
		if !holding.Any() {
			return states.Unchanged("%s is not present, so it cannot be revoked", a.describe("to")), err
		}
		return toolplan.Step{
			Would: fmt.Sprintf("MySQL grant %s is set to be revoked", a.Name), Did: a.describe("for") + " has been revoked", Changes: value.MapOf(a.Name, "Absent"),
		}.By(holding.Revoke), nil
	})
}
