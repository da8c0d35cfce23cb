package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules/cmd"
)

// Role is what is wanted of a role. What is nil or empty is left as it is.
type Role struct {
	CreateDB    *bool      `arg:"createdb" doc:"It may create databases."`
	CreateRoles *bool      `arg:"createroles" doc:"It may create roles."`
	Inherit     *bool      `arg:"inherit" doc:"It has the privileges of its groups."`
	CanLogin    *bool      `arg:"login" doc:"It may log in; by default, a new user may and a new group may not."`
	ConnLimit   *int       `arg:"connlimit" doc:"How many connections it may have; -1 for any number."`
	Encrypted   Encryption `arg:"encrypted" doc:"How to hash the password; False leaves it to the server. By default md5, but a matching hash of either kind is kept."`
	Superuser   *bool      `arg:"superuser" doc:"It is a superuser."`
	Replication *bool      `arg:"replication" doc:"It may replicate."`
	ValidUntil  string     `arg:"valid_until" doc:"When its password expires, or infinity."`
	Groups      cmd.Items  `arg:"groups" doc:"Roles of which it is a member, besides any others."`
	// Secret is the password or its hash, False for none, or None.
	Secret value.Value
}

type roleFlag struct {
	wanted                    *bool
	argument, keyword, column string
}

func (r Role) flags() []roleFlag {
	return []roleFlag{
		{r.CreateDB, "createdb", "CREATEDB", "can create databases"}, {r.Inherit, "inherit", "INHERIT", "inherits privileges"},
		{r.CanLogin, "login", "LOGIN", "can login"}, {r.CreateRoles, "createroles", "CREATEROLE", "can create roles"},
		{r.Replication, "replication", "REPLICATION", "replication"}, {r.Superuser, "superuser", "SUPERUSER", "superuser"},
	}
}

const rolesQuery = `SELECT rolname AS name, rolsuper AS superuser, rolinherit AS "inherits privileges", rolcreaterole AS "can create roles",
 rolcreatedb AS "can create databases", NULL AS "can update system catalogs", rolcanlogin AS "can login", rolreplication AS replication,
 rolconnlimit AS connections, nullif(rolvaliduntil::timestamp(0), 'infinity')::text AS "expiry time", coalesce(rolconfig::text, '') AS "defaults variables",
 ARRAY(SELECT DISTINCT pg_get_userbyid(roleid) FROM pg_auth_members WHERE member = r.oid ORDER BY 1) AS groups%s FROM pg_roles r`

// Roles lists the roles. Only a superuser may ask for their passwords' hashes.
func (c Client) Roles(withPasswords bool) (Listing, error) {
	password := ""
	if withPasswords {
		password = ", (SELECT coalesce(rolpassword, '') FROM pg_authid WHERE oid = r.oid) AS password"
	}
	roles, err := c.list("SELECT name, to_json(roles) AS fields FROM (" + fmt.Sprintf(rolesQuery, password) + ") roles ORDER BY 1")
	for _, name := range roles.Names() {
		row, _ := roles.Find(name)
		fields, invalid := json.Load(source.Text{Content: row.Text("fields")})
		if invalid != nil {
			return roles, invalid
		}
		fields.(*value.Map).Delete("name")
		roles.Set(name, fields)
	}
	return roles, err
}

// Differences returns, by argument, how a role that Roles gave is not what is wanted.
func (c Client) Differences(name string, wanted Role, now Row) (*value.Map, error) {
	differences := value.NewMap(0)
	for _, flag := range wanted.flags() {
		if flag.wanted != nil && *flag.wanted != value.Truth(now.At(flag.column)) {
			differences.Set(flag.argument, value.Bool(*flag.wanted))
		}
	}
	if limit := value.Of(wanted.ConnLimit); limit != nil && limit != now.At("connections") {
		differences.Set("connlimit", limit)
	}
	if stored := now.Text("password"); wanted.Secret == value.Bool(false) && stored != "" ||
		value.Truth(wanted.Secret) && !wanted.Encrypted.matches(name, value.Str(wanted.Secret), stored) {
		differences.Set("password", value.Bool(true))
	}
	missing := slices.DeleteFunc(slices.Clone(wanted.Groups), func(group string) bool {
		return value.Contains(value.Listed(now.At("groups")), value.String(group))
	})
	if len(missing) > 0 {
		differences.Set("groups", value.Of(missing))
	}
	if wanted.ValidUntil == "" {
		return differences, nil
	}
	rows, err := c.Query("SELECT 1 AS one, nullif(" + literal(wanted.ValidUntil) + "::timestamptz::timestamp(0), 'infinity') AS expiry")
	if err == nil && rows[0].Text("expiry") != now.Text("expiry time") {
		differences.Set("valid_until", value.String(wanted.ValidUntil))
	}
	return differences, err
}

// CreateRole makes a role, which unless r says otherwise can log in if it is a user.
func (c Client) CreateRole(name string, isUser bool, r Role) error {
	r.CanLogin = cmp.Or(r.CanLogin, &isUser)
	return c.Exec(r.statements("CREATE", name, func(string) bool { return true })...)
}

// AlterRole mends the Differences alone, because naming SUPERUSER or REPLICATION at all takes a superuser.
func (c Client) AlterRole(name string, r Role, differences *value.Map) error {
	return c.Exec(r.statements("ALTER", name, differences.Has)...)
}

func (r Role) statements(verb, name string, needed func(argument string) bool) []string {
	statement := verb + " ROLE " + identifier(name)
	for _, flag := range r.flags() {
		if flag.wanted != nil && needed(flag.argument) {
			if statement += " "; !*flag.wanted {
				statement += "NO"
			}
			statement += flag.keyword
		}
	}
	if r.ConnLimit != nil && needed("connlimit") {
		statement += " CONNECTION LIMIT " + strconv.Itoa(*r.ConnLimit)
	}
	if value.Truth(r.Secret) && needed("password") {
		statement += " PASSWORD " + literal(r.Encrypted.hash(name, value.Str(r.Secret)))
	} else if r.Secret == value.Bool(false) && needed("password") {
		statement += " PASSWORD NULL"
	}
	statements := []string{statement + clause("VALID UNTIL", literal, r.ValidUntil)}
	for _, group := range r.Groups {
		if needed("groups") {
			statements = append(statements, "GRANT "+identifier(group)+" TO "+identifier(name))
		}
	}
	return statements
}
