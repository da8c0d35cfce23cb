package postgres

import (
	"fmt"
	"strings"

	"brine/internal/value"
)

// Database is what is wanted of a database.
type Database struct {
	Tablespace string `arg:"tablespace" doc:"Its default tablespace."`
	Encoding   string `arg:"encoding" doc:"Its encoding."`
	Collate    string `arg:"lc_collate" doc:"Its LC_COLLATE."`
	Ctype      string `arg:"lc_ctype" doc:"Its LC_CTYPE."`
	Owner      string `arg:"owner" doc:"Its owner."`
	Template   string `arg:"template" doc:"The database that a new one is a copy of."`
}

// Databases lists the databases.
func (c Client) Databases() (Listing, error) {
	return c.list(`SELECT datname AS name, pg_get_userbyid(datdba) AS "Owner", pg_encoding_to_char(encoding) AS "Encoding", datcollate AS "Collate",
 datctype AS "Ctype", datacl AS "Access privileges", spcname AS "Tablespace" FROM pg_database JOIN pg_tablespace t ON t.oid = dattablespace ORDER BY 1`)
}

// CreateDatabase makes a database.
func (c Client) CreateDatabase(name string, d Database) error {
	return c.Exec("CREATE DATABASE " + identifier(name) + clause("OWNER", identifier, d.Owner) + clause("TEMPLATE", identifier, d.Template) +
		clause("ENCODING", literal, d.Encoding) + clause("LC_COLLATE", literal, d.Collate) + clause("LC_CTYPE", literal, d.Ctype) +
		clause("TABLESPACE", identifier, d.Tablespace))
}

// MoveDatabase gives a database another tablespace.
func (c Client) MoveDatabase(name, tablespace string) error {
	return c.Exec("ALTER DATABASE " + identifier(name) + " SET TABLESPACE " + identifier(tablespace))
}

// giveContentsScript leaves out the system's objects, those of extensions, and the sequences that follow their tables.
const giveContentsScript = `WITH spaces AS (SELECT oid, nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'),
objects (id, spelling) AS (
 SELECT oid, 'SCHEMA ' || quote_ident(nspname) FROM spaces
 UNION ALL SELECT oid, 'TABLE ' || oid::regclass FROM pg_class WHERE relnamespace IN (SELECT oid FROM spaces) AND (relkind IN ('r', 'p', 'v', 'm', 'f')
  OR relkind = 'S' AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype IN ('a', 'i')))
 UNION ALL SELECT oid, 'ROUTINE ' || oid::regprocedure FROM pg_proc WHERE pronamespace IN (SELECT oid FROM spaces))
SELECT 'ALTER ' || spelling || ' OWNER TO ' || quote_ident(%s) FROM objects WHERE NOT EXISTS (SELECT FROM pg_depend WHERE objid = id AND deptype = 'e')
\gexec
`

// GiveContents gives the schemas, tables, views, sequences and routines of a database to an owner.
func (c Client) GiveContents(database, owner string) error {
	c.DB = database
	_, err := c.run(fmt.Sprintf(giveContentsScript, literal(owner)), "--single-transaction")
	return err
}

// Schemas lists the schemas of the client's database.
func (c Client) Schemas() (Listing, error) {
	return c.list("SELECT nspname AS name, pg_get_userbyid(nspowner) AS owner, nspacl AS acl FROM pg_namespace ORDER BY 1")
}

// CreateSchema makes a schema. The owner may be "".
func (c Client) CreateSchema(name, owner string) error {
	return c.Exec("CREATE SCHEMA " + identifier(name) + clause("AUTHORIZATION", identifier, owner))
}

// Tablespaces lists the tablespaces.
func (c Client) Tablespaces() (Listing, error) {
	return c.list(`SELECT spcname AS name, pg_get_userbyid(spcowner) AS "Owner", spcacl AS "ACL", spcoptions AS "Opts",
 pg_tablespace_location(oid) AS "Location" FROM pg_tablespace ORDER BY 1`)
}

// CreateTablespace makes a tablespace. The owner may be "".
func (c Client) CreateTablespace(name, folder, owner string, options *value.Map) error {
	return c.Exec("CREATE TABLESPACE " + identifier(name) + clause("OWNER", identifier, owner) + " LOCATION " + literal(folder) + optionList("WITH", options))
}

// SetTablespaceOptions changes some options of a tablespace.
func (c Client) SetTablespaceOptions(name string, options *value.Map) error {
	return c.Exec("ALTER TABLESPACE " + identifier(name) + optionList("SET", options))
}

func optionList(keyword string, options *value.Map) string {
	var pairs []string
	for name, v := range options.All() {
		pairs = append(pairs, identifier(value.Str(name))+" = "+literal(value.Str(v)))
	}
	return clause(keyword, func(list string) string { return "(" + list + ")" }, strings.Join(pairs, ", "))
}

// Extension is what is wanted of an extension.
type Extension struct {
	Schema  string `arg:"schema" doc:"The schema of its objects."`
	Version string `arg:"ext_version" doc:"Its version."`
}

// Extensions lists the extensions that the client's database has.
func (c Client) Extensions() (Listing, error) {
	return c.list(`SELECT extname AS name, e.*, nspname AS schema_name FROM pg_extension e JOIN pg_namespace n ON n.oid = extnamespace ORDER BY 1`)
}

// CreateExtension installs an extension.
func (c Client) CreateExtension(name string, ifNotExists bool, e Extension) error {
	statement := "CREATE EXTENSION "
	if ifNotExists {
		statement += "IF NOT EXISTS "
	}
	return c.Exec(statement + identifier(name) + clause("SCHEMA", identifier, e.Schema) + clause("VERSION", literal, e.Version))
}

// AlterExtension moves an extension, updates it, or both.
func (c Client) AlterExtension(name string, e Extension) error {
	alter := "ALTER EXTENSION " + identifier(name)
	return c.Exec(clause(alter+" SET SCHEMA", identifier, e.Schema), clause(alter+" UPDATE TO", literal, e.Version))
}

// Removal is the parameters of an extension's removal.
type Removal struct {
	IfExists bool `arg:"if_exists" doc:"Succeed if it is gone meanwhile."`
	Restrict bool `arg:"restrict" doc:"Fail if something depends on it, which is also the default."`
	Cascade  bool `arg:"cascade" doc:"Drop all that depends on it, such as columns of its types."`
}

// DropExtension removes an extension.
func (c Client) DropExtension(name string, r Removal) error {
	statement := "DROP EXTENSION "
	if r.IfExists {
		statement += "IF EXISTS "
	}
	if statement += identifier(name); r.Cascade && !r.Restrict {
		statement += " CASCADE"
	}
	return c.Exec(statement)
}
