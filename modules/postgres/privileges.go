package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/modules/cmd"
)

// Grant is some privileges of a role on an object.
type Grant struct {
	Role       string    `arg:"name,required" doc:"The role, or public."`
	Object     string    `arg:"object_name,required" doc:"The object; ALL for every table or sequence of the schema."`
	Type       string    `arg:"object_type,required" doc:"table, sequence, schema, tablespace, language, database, function or group."`
	Privileges cmd.Items `arg:"privileges" doc:"Such as SELECT, or ALL; none for a group."`
	WithOption bool      `arg:"grant_option" doc:"The role may pass them on."`
	Schema     string    `arg:"prepend" default:"public" doc:"The schema of a table, sequence or function."`
}

// objectType says where a type's objects are listed. Its query gives their spelling, ACL and owner.
type objectType struct {
	letter     string // for acldefault
	privileges string
	query      string
}

func (g Grant) objectType() (objectType, error) {
	named := func(catalog, prefix string) string {
		return fmt.Sprintf("SELECT quote_ident(%[2]sname), %[2]sacl, %[2]sowner FROM %[1]s WHERE %[2]sname = %[3]s", catalog, prefix, literal(g.Object))
	}
	relations := "SELECT oid::regclass::text, relacl, relowner FROM pg_class WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = " + literal(g.Schema) + ")"
	if !g.coversSchema() {
		relations += " AND relname = " + literal(g.Object)
	}
	switch strings.ToLower(g.Type) {
	case "table":
		return objectType{"r", "INSERT SELECT UPDATE DELETE TRUNCATE REFERENCES TRIGGER MAINTAIN", relations + " AND relkind IN ('r', 'p', 'v', 'm', 'f')"}, nil
	case "sequence":
		return objectType{"s", "SELECT UPDATE USAGE", relations + " AND relkind = 'S'"}, nil
	case "schema":
		return objectType{"n", "USAGE CREATE", named("pg_namespace", "nsp")}, nil
	case "tablespace":
		return objectType{"t", "CREATE", named("pg_tablespace", "spc")}, nil
	case "language":
		return objectType{"l", "USAGE", named("pg_language", "lan")}, nil
	case "database":
		return objectType{"d", "CREATE TEMPORARY CONNECT", strings.Replace(named("pg_database", "dat"), "datowner", "datdba", 1)}, nil
	case "function":
		return objectType{"f", "EXECUTE", "SELECT oid::regprocedure::text, proacl, proowner FROM pg_proc WHERE oid = " + g.functionID()}, nil
	}
	return objectType{}, fmt.Errorf("Invalid object_type: %s provided", g.Type)
}

func (g Grant) functionID() string {
	name, _, hasArguments := strings.Cut(g.Object, "(")
	if !strings.Contains(name, ".") {
		g.Object = identifier(g.Schema) + "." + g.Object
	}
	if hasArguments {
		return "to_regprocedure(" + literal(g.Object) + ")"
	}
	return "to_regproc(" + literal(g.Object) + ")"
}

// IsMembership says whether the object is a group.
func (g Grant) IsMembership() bool { return strings.EqualFold(g.Type, "group") }

func (g Grant) coversSchema() bool {
	return strings.EqualFold(g.Object, "ALL") && slices.Contains([]string{"table", "sequence"}, strings.ToLower(g.Type))
}

// keywords returns the privileges, which are checked because SQL cannot quote them.
func (g Grant) keywords(t objectType) ([]string, error) {
	keywords := strings.FieldsFunc(strings.ToUpper(strings.Join(g.Privileges, ",")), func(r rune) bool { return r == ',' || r == ' ' })
	unknown := func(keyword string) bool { return !slices.Contains(strings.Fields(t.privileges+" ALL"), keyword) }
	if len(keywords) == 0 || slices.ContainsFunc(keywords, unknown) {
		return nil, fmt.Errorf("Invalid privilege(s): %s provided for object %s; it has %s", strings.Join(g.Privileges, ","), g.Type, t.privileges)
	}
	if slices.Contains(keywords, "ALL") {
		return []string{"ALL"}, nil
	}
	return keywords, nil
}

// Holding is how much of a Grant a role has.
type Holding struct {
	Found    bool // the object is there
	All, Any bool
	// Give and Take are the statements that grant and revoke it.
	Give, Take string
}

// holdingQuery has a row for each object and privilege. Role 10 is the first superuser, whose default privileges are all that there are.
const holdingQuery = `WITH objects (spelling, acl, owner) AS (%s),
wanted AS (SELECT privilege_type FROM aclexplode(acldefault('%[2]s', 10)) WHERE grantee = 10 AND ARRAY[privilege_type, 'ALL'] && string_to_array(%s, ','))
SELECT spelling, (SELECT bool_or(is_grantable OR grantee = owner) FROM aclexplode(coalesce(acl, acldefault('%[2]s', owner))) held
 WHERE held.privilege_type = wanted.privilege_type AND grantee = %[4]s) AS grantable FROM objects, wanted`

// Holding looks at what a role has been granted itself, and not through groups.
func (c Client) Holding(g Grant) (Holding, error) {
	if g.IsMembership() {
		return c.membership(g)
	}
	t, err := g.objectType()
	if err != nil {
		return Holding{}, err
	}
	keywords, err := g.keywords(t)
	if err != nil {
		return Holding{}, err
	}
	privileges, role, grantee := strings.Join(keywords, ","), identifier(g.Role), roleID(g.Role)
	if strings.EqualFold(g.Role, "public") {
		role, grantee = "PUBLIC", "0"
	}
	rows, err := c.Query(fmt.Sprintf(holdingQuery, t.query, t.letter, literal(privileges), grantee))
	h, object := g.holding(rows), ""
	if g.coversSchema() {
		h.Found, object = true, "ALL "+g.Type+"S IN SCHEMA "+identifier(g.Schema)
	} else if h.Found {
		object = g.Type + " " + rows[0].Text("spelling")
	}
	h.Give, h.Take = "GRANT "+privileges+" ON "+object+" TO "+role, "REVOKE "+privileges+" ON "+object+" FROM "+role
	if g.WithOption {
		h.Give += " WITH GRANT OPTION"
	}
	return h, err
}

func roleID(name string) string {
	return "(SELECT oid FROM pg_roles WHERE rolname = " + literal(name) + ")"
}

// holding reads rows whose column grantable is t, f, or NULL for a privilege that is not held.
func (g Grant) holding(rows []Row) Holding {
	h := Holding{Found: len(rows) > 0, All: len(rows) > 0 || g.coversSchema()}
	for _, row := range rows {
		grantable := row.Text("grantable")
		h.All = h.All && (grantable == "t" || grantable == "f" && !g.WithOption)
		h.Any = h.Any || grantable != ""
	}
	return h
}

func (c Client) membership(g Grant) (Holding, error) {
	if len(g.Privileges) > 0 {
		return Holding{}, errors.New("The privileges option should not be set for object_type group")
	}
	rows, err := c.Query("SELECT rolname, (SELECT bool_or(admin_option) FROM pg_auth_members WHERE roleid = g.oid AND member = " + roleID(g.Role) +
		") AS grantable FROM pg_roles g WHERE rolname = " + literal(g.Object))
	h := g.holding(rows)
	h.Give, h.Take = "GRANT "+identifier(g.Object)+" TO "+identifier(g.Role), "REVOKE "+identifier(g.Object)+" FROM "+identifier(g.Role)
	if g.WithOption {
		h.Give += " WITH ADMIN OPTION"
	}
	return h, err
}

// Grant grants privileges. It looks again afterwards, because the server only warns if the client's role may not grant them.
func (c Client) Grant(g Grant) error {
	return c.settle(g, func(h Holding) (string, bool) { return h.Give, h.All })
}

// Revoke revokes privileges. It looks again afterwards, because those that another role granted stay.
func (c Client) Revoke(g Grant) error {
	return c.settle(g, func(h Holding) (string, bool) { return h.Take, !h.Any })
}

func (c Client) settle(g Grant, judge func(Holding) (statement string, settled bool)) error {
	h, err := c.Holding(g)
	if err != nil || !h.Found {
		return cmp.Or(err, fmt.Errorf("the %s %s does not exist in the database %s", g.Type, g.Object, c.DB))
	}
	statement, _ := judge(h)
	if err := c.Exec(statement); err != nil {
		return err
	}
	h, err = c.Holding(g)
	if _, settled := judge(h); err == nil && !settled {
		return fmt.Errorf("%s had no effect; connect as the role that may grant it, or that did", statement)
	}
	return err
}
