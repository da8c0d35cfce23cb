package mysql

import (
	"errors"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		declare("query", function.Writes, "shop 'SELECT * FROM orders'", "Runs a statement, and returns its rows as text, or how many it affected.", query),
		declare("version", function.Reads, "", "Returns the server's version.", func(c Client, _ Connection) (string, error) { return c.Version() }),
		declare("db_list", function.Reads, "", "Returns the databases' names.", func(c Client, _ Connection) ([]string, error) { return c.column("SHOW DATABASES") }),
		declare("db_exists", function.Reads, "shop", "Says whether a database exists.", dbExists),
		declare("db_get", function.Reads, "shop", "Returns a database's character set and collation.", dbGet),
		declare("db_tables", function.Reads, "shop", "Returns the names of a database's tables, or False if it does not exist.", dbTables),
		declare("db_create", function.Writes, "shop utf8mb4", "Makes a database.",
			func(c Client, a encodingArgs) (bool, error) { return succeeded(c.CreateDatabase(a.Name, a.Encoding)) }),
		declare("db_remove", function.Writes, "shop", "Drops a database.", func(c Client, a nameArgs) (bool, error) { return succeeded(c.DropDatabase(a.Name)) }),
		declare("user_list", function.Reads, "", "Returns the User and Host of each account.", userList),
		declare("user_exists", function.Reads, "app localhost", "Says whether an account exists, with the password if one is given.", userExists),
		declare("user_create", function.Writes, "app localhost secret", "Makes an account.",
			func(c Client, a proofArgs) (bool, error) { return succeeded(c.CreateUser(a.account(), a.Proof)) }),
		declare("user_chpass", function.Writes, "app localhost secret", "Changes an account's password.",
			func(c Client, a proofArgs) (bool, error) { return succeeded(c.AlterUser(a.account(), a.Proof)) }),
		declare("user_remove", function.Writes, "app localhost", "Drops an account.", func(c Client, a userArgs) (bool, error) { return succeeded(c.DropUser(a.account())) }),
		declare("user_grants", function.Reads, "app localhost", "Returns an account's GRANT statements, or False if it does not exist.", userGrants),
		declare("grant_exists", function.Reads, "select,insert 'shop.*' app", "Says whether an account has privileges.", grantExists),
		declare("grant_add", function.Writes, "select,insert 'shop.*' app", "Grants privileges.", grantAdd),
		declare("grant_revoke", function.Writes, "insert 'shop.*' app", "Revokes privileges.", grantRevoke),
	}
}

// Opener is parameters that embed a Connection.
type Opener interface {
	Open(*modules.Host) (Client, error)
}

// declare makes what the server refuses a logged failure with an empty result, on which templates rely before it runs.
func declare[A Opener, R any](name string, effect function.Effect, example, doc string, run func(Client, A) (R, error)) *modules.Func {
	info := function.Info{Name: "mysql." + name, Effect: effect, Example: example, Doc: doc, Lacks: Unsupported}
	return modules.Declare(info, func(h *modules.Host, a A) (result R, err error) {
		client, err := a.Open(h)
		if err == nil {
			result, err = run(client, a)
		}
		if _, refused := errors.AsType[*Error](err); refused {
			h.Log.Error(err.Error())
			err = modules.Exit(1)
		}
		return result, err
	})
}

func succeeded(err error) (bool, error) { return err == nil, err }

type nameArgs struct {
	Name string `arg:"name,required" doc:"The database."`
	Connection
}

type encodingArgs struct {
	Name string `arg:"name,required" doc:"The database."`
	Encoding
	Connection
}

func dbExists(c Client, a nameArgs) (bool, error) {
	_, found, err := c.Database(a.Name)
	return found, err
}

func dbGet(c Client, a nameArgs) (value.Value, error) {
	encoding, found, err := c.Database(a.Name)
	if !found {
		return value.NewMap(0), err
	}
	return value.Of(encoding), err
}

func dbTables(c Client, a nameArgs) (value.Value, error) {
	if found, err := dbExists(c, a); !found {
		return value.Bool(false), err
	}
	tables, err := c.column("SHOW TABLES IN " + identifier(a.Name))
	return value.Of(tables), err
}

func userList(c Client, _ Connection) (*value.List, error) {
	rows, err := c.rows("SELECT User, Host FROM mysql.user")
	users := value.NewList()
	for _, row := range rows {
		users.Append(value.MapOf("User", row[0], "Host", row[1]))
	}
	return users, err
}

type accountArgs struct {
	User string `arg:"user,required" doc:"The user."`
	Host string `arg:"host" default:"localhost" doc:"The user's host."`
}

func (a accountArgs) account() Account { return Account(a) }

type userArgs struct {
	accountArgs
	Connection
}

type proofArgs struct {
	accountArgs
	Proof
	Connection
}

func userExists(c Client, a proofArgs) (bool, error) {
	verdict, err := c.Compare(a.account(), a.Proof)
	return verdict == Matches || verdict != NoAccount && a.Check() != nil, err
}

func userGrants(c Client, a userArgs) (value.Value, error) {
	statements, err := c.grants(a.account())
	if len(statements) == 0 {
		return value.Bool(false), err
	}
	for i, statement := range statements {
		if shown, hidden, found := strings.Cut(statement, " IDENTIFIED "); found {
			if statements[i] = shown; strings.Contains(hidden, "WITH "+grantOption) {
				statements[i] += " WITH " + grantOption
			}
		}
	}
	return value.Of(statements), err
}

type grantArgs struct {
	Grant
	Connection
}

func grantExists(c Client, a grantArgs) (bool, error) {
	holding, err := c.Holding(a.Grant)
	return err == nil && holding.All(), err
}

type grantAddArgs struct {
	Grant
	SSL SSL `arg:"ssl_option" doc:"What the account's connections must have: SSL, X509, SUBJECT, ISSUER or CIPHER."`
	Connection
}

func grantAdd(c Client, a grantAddArgs) (bool, error) {
	holding, err := c.Holding(a.Grant)
	if err != nil {
		return false, err
	}
	return succeeded(holding.Give(a.SSL, false))
}

func grantRevoke(c Client, a grantArgs) (bool, error) {
	holding, err := c.Holding(a.Grant)
	if !holding.Any() {
		return false, err
	}
	return succeeded(holding.Revoke())
}
