package postgres

import (
	"cmp"
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		declare("psql_query", function.Writes, "'SELECT now()'", "Runs a query, and returns its rows with text for each column.", psqlQuery),
		declare("version", function.Reads, "", "Returns the server's version.", version),
		declare("db_list", function.Reads, "", "Returns the databases.", listing[Connection](Client.Databases)),
		declare("db_exists", function.Reads, "shop", "Says whether a database exists.", exists(Client.Databases)),
		declare("db_create", function.Writes, "shop owner=app", "Makes a database.",
			func(c Client, a databaseArgs) (bool, error) { return succeeded(c.CreateDatabase(a.Name, a.Database)) }),
		declare("db_remove", function.Writes, "shop", "Drops a database.", drop("DATABASE")),
		declare("user_list", function.Reads, "", "Returns the roles.", userList),
		declare("role_get", function.Reads, "app", "Returns a role, or None.", roleGet),
		declare("user_exists", function.Reads, "app", "Says whether a role exists.", exists(func(c Client) (Listing, error) { return c.Roles(false) })),
		declare("user_create", function.Writes, "app rolepassword=secret", "Makes a role that can log in.", createRole(true)),
		declare("group_create", function.Writes, "readers", "Makes a role that cannot log in.", createRole(false)),
		declare("user_update", function.Writes, "app createdb=True", "Changes a role.", updateRole),
		declare("user_remove", function.Writes, "app", "Drops a role.", drop("ROLE")),
		declare("group_remove", function.Writes, "readers", "Drops a role.", drop("ROLE")),
		declare("schema_list", function.Reads, "shop", "Returns the schemas of a database.", listing[inDatabaseArgs](Client.Schemas)),
		declare("schema_exists", function.Reads, "shop sales", "Says whether a schema exists.", schemaExists),
		declare("tablespace_list", function.Reads, "", "Returns the tablespaces.", listing[Connection](Client.Tablespaces)),
		declare("installed_extensions", function.Reads, "maintenance_db=shop", "Returns the extensions of a database.", listing[Connection](Client.Extensions)),
		declare("is_installed_extension", function.Reads, "hstore", "Says whether a database has an extension.", exists(Client.Extensions)),
		declare("has_privileges", function.Reads, "app orders table SELECT", "Says whether a role has been granted privileges.", hasPrivileges),
		declare("privileges_grant", function.Writes, "app orders table SELECT", "Grants privileges.",
			func(c Client, a grantArgs) (bool, error) { return succeeded(c.Grant(a.Grant)) }),
		declare("privileges_revoke", function.Writes, "app orders table SELECT", "Revokes privileges.",
			func(c Client, a grantArgs) (bool, error) { return succeeded(c.Revoke(a.Grant)) }),
	}
}

type opener interface {
	Open(*modules.Host) (Client, error)
}

// declare makes what the server refuses a logged failure with an empty result, on which templates rely before it runs.
func declare[A opener, R any](name string, effect function.Effect, example, doc string, run func(Client, A) (R, error)) *modules.Func {
	return modules.Declare(function.Info{Name: "postgres." + name, Effect: effect, Example: example, Doc: doc}, func(h *modules.Host, a A) (result R, err error) {
		client, err := a.Open(h)
		if err != nil {
			return result, err
		}
		result, err = run(client, a)
		if _, refused := errors.AsType[*process.ExitError](err); refused {
			_, err = h.Succeeded(err)
		}
		return result, err
	})
}

func succeeded(err error) (bool, error) { return err == nil, err }

type nameArgs struct {
	Name string `arg:"name,required" alias:"username,groupname" doc:"The name."`
	Connection
}

func listing[A opener](list func(Client) (Listing, error)) func(Client, A) (*value.Map, error) {
	return func(c Client, _ A) (*value.Map, error) {
		all, err := list(c)
		return all.Map, err
	}
}

func exists(list func(Client) (Listing, error)) func(Client, nameArgs) (bool, error) {
	return func(c Client, a nameArgs) (bool, error) {
		all, err := list(c)
		return all.Has(a.Name), err
	}
}

func drop(kind string) func(Client, nameArgs) (bool, error) {
	return func(c Client, a nameArgs) (bool, error) { return succeeded(c.Drop(kind, a.Name)) }
}

type queryArgs struct {
	Query string `arg:"query,required" doc:"A SELECT, or a statement with RETURNING."`
	Connection
	Write bool `arg:"write" doc:"Run it in a transaction that may write, whatever the server's default."`
}

func psqlQuery(c Client, a queryArgs) (*value.List, error) {
	preamble := ""
	if a.Write {
		preamble = "SET default_transaction_read_only = off;\n"
	}
	rows, err := c.queryAfter(preamble, a.Query)
	result := value.NewList()
	for _, row := range rows {
		result.Append(row.Map)
	}
	return result, err
}

func version(c Client, _ Connection) (value.Value, error) {
	rows, err := c.Query("SELECT current_setting('server_version') AS version")
	if err != nil {
		return nil, err
	}
	return rows[0].At("version"), nil
}

type databaseArgs struct {
	nameArgs
	Database
}

type passwordArg struct {
	WithPassword bool `arg:"return_password" doc:"Include the password's hash."`
}

type userListArgs struct {
	Connection
	passwordArg
}

func userList(c Client, a userListArgs) (*value.Map, error) {
	roles, err := c.Roles(a.WithPassword)
	return roles.Map, err
}

type roleGetArgs struct {
	nameArgs
	passwordArg
}

func roleGet(c Client, a roleGetArgs) (value.Value, error) {
	roles, err := c.Roles(a.WithPassword)
	return roles.At(a.Name), err
}

type roleArgs struct {
	nameArgs
	Role
	RolePassword value.Value `arg:"rolepassword,secret" doc:"The password or its hash; False for none."`
}

func createRole(isUser bool) func(Client, roleArgs) (bool, error) {
	return func(c Client, a roleArgs) (bool, error) {
		a.Secret = a.RolePassword
		return succeeded(c.CreateRole(a.Name, isUser, a.Role))
	}
}

func updateRole(c Client, a roleArgs) (bool, error) {
	roles, err := c.Roles(false)
	now, found := roles.Find(a.Name)
	if !found {
		return false, cmp.Or(err, fmt.Errorf("the role %s does not exist", a.Name))
	}
	differences, err := c.Differences(a.Name, a.Role, now)
	if err != nil {
		return false, err
	}
	a.Secret = a.RolePassword
	differences.Set("password", nil)
	return succeeded(c.AlterRole(a.Name, a.Role, differences))
}

type inDatabaseArgs struct {
	Database string `arg:"dbname,required" doc:"The database."`
	Login
}

func (a inDatabaseArgs) Open(h *modules.Host) (Client, error) { return a.To(a.Database).Open(h) }

type schemaArgs struct {
	Database string `arg:"dbname,required" doc:"The database."`
	Name     string `arg:"name,required" doc:"The schema."`
	Login
}

func (a schemaArgs) Open(h *modules.Host) (Client, error) { return a.To(a.Database).Open(h) }

func schemaExists(c Client, a schemaArgs) (bool, error) {
	schemas, err := c.Schemas()
	return schemas.Has(a.Name), err
}

type grantArgs struct {
	Grant
	Connection
}

func hasPrivileges(c Client, a grantArgs) (bool, error) {
	holding, err := c.Holding(a.Grant)
	return holding.All, err
}
