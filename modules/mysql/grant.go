package mysql

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/modules/cmd"
)

// Grant is some privileges of an account on a database or a table.
type Grant struct {
	Privileges  cmd.Items `arg:"grant,required" doc:"Such as select,insert or all privileges."`
	Database    string    `arg:"database,required" doc:"*.*, DATABASE.* or DATABASE.TABLE."`
	User        string    `arg:"user,required" doc:"The user."`
	Host        string    `arg:"host" default:"localhost" doc:"The user's host."`
	GrantOption bool      `arg:"grant_option" doc:"The user may pass them on."`
	Escape      bool      `arg:"escape" default:"True" doc:"Take the names as they are. Otherwise they may be in backticks, and _ is a wildcard."`
}

// Account returns whose privileges they are.
func (g Grant) Account() Account { return Account{g.User, g.Host} }

// object returns the database and the table as SHOW GRANTS spells them.
func (g Grant) object() (string, error) {
	parts := split(g.Database, ".")
	if dot := strings.LastIndexByte(g.Database, '.'); g.Escape && dot >= 0 {
		parts = []string{g.Database[:dot], g.Database[dot+1:]}
	}
	if len(parts) != 2 {
		return "", fmt.Errorf("database is '%s', but must be *.*, DATABASE.* or DATABASE.TABLE", g.Database)
	}
	if g.Escape && parts[1] == "*" {
		parts[0] = strings.ReplaceAll(parts[0], "_", `\_`)
	}
	for i, name := range parts {
		if !g.Escape {
			name = unquote(name)
		}
		if parts[i] != "*" {
			parts[i] = identifier(name)
		}
	}
	return strings.Join(parts, "."), nil
}

// privilege is one keyword, on one column or on none.
type privilege struct{ keyword, column string }

const (
	allPrivileges = "ALL PRIVILEGES"
	grantOption   = "GRANT OPTION"
	noPrivileges  = "USAGE"
)

func (p privilege) String() string {
	if p.column == "" {
		return p.keyword
	}
	return p.keyword + " (" + identifier(p.column) + ")"
}

// key is the same for all spellings of a privilege.
func (p privilege) key() privilege {
	return privilege{strings.NewReplacer("REPLICATION CLIENT", "BINLOG MONITOR", "REPLICA ", "SLAVE ", "REPLICATION REPLICA", "REPLICATION SLAVE").Replace(p.keyword), strings.ToLower(p.column)}
}

// parsePrivileges checks the keywords, because SQL cannot quote them.
func parsePrivileges(list string) ([]privilege, error) {
	var privileges []privilege
	for _, item := range split(list, ",") {
		keyword, columns, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(item), ")"), "(")
		words := strings.Fields(strings.ToUpper(keyword))
		if keyword = strings.Join(words, " "); keyword == "" || strings.Trim(keyword, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_ ") != "" || slices.Contains(words, "ON") {
			return nil, fmt.Errorf("Invalid grant : '%s'", strings.TrimSpace(item))
		}
		if keyword == "ALL" {
			keyword = allPrivileges
		}
		for _, column := range split(columns, ",") {
			privileges = append(privileges, privilege{keyword, unquote(strings.TrimSpace(column))})
		}
	}
	return privileges, nil
}

// Holding is what an account has on a Grant's object, beside what the Grant names.
type Holding struct {
	client  Client
	grant   Grant
	object  string
	wanted  []privilege
	held    map[privilege]privilege // by key
	Account bool                    // it exists
}

// grants returns an account's GRANT statements, or nil if it does not exist.
func (c Client) grants(a Account) ([]string, error) {
	statements, err := c.column("SHOW GRANTS FOR " + a.quoted())
	if hasCode(err, 1141) {
		return nil, nil
	}
	return statements, err
}

// Holding looks at an account's privileges.
func (c Client) Holding(g Grant) (h Holding, err error) {
	h = Holding{client: c, grant: g, held: map[privilege]privilege{}}
	if h.object, err = g.object(); err != nil {
		return h, err
	}
	if h.wanted, err = parsePrivileges(strings.Join(g.Privileges, ",")); err != nil {
		return h, err
	}
	if g.GrantOption {
		h.wanted = append(h.wanted, privilege{keyword: grantOption})
	}
	statements, err := c.grants(g.Account())
	h.Account = len(statements) > 0
	for _, statement := range statements {
		h.note(statement)
	}
	// MySQL 8 spells out ALL PRIVILEGES on *.*, and only its root-like accounts have all of these.
	if !slices.ContainsFunc([]string{"SUPER", "SHUTDOWN", "FILE", "CREATE TABLESPACE", "CREATE ROLE", "DROP ROLE", "SYSTEM_USER", "XA_RECOVER_ADMIN"},
		func(keyword string) bool { return !h.has(privilege{keyword: keyword}) }) {
		h.held[privilege{keyword: allPrivileges}] = privilege{keyword: allPrivileges}
	}
	return h, err
}

// note takes in a statement of SHOW GRANTS if it is about the object.
func (h Holding) note(statement string) {
	list, isGrant := strings.CutPrefix(statement, "GRANT ")
	parts := split(list, " ON ")
	if !isGrant || len(parts) < 2 || split(parts[1], " TO ")[0] != h.object {
		return
	}
	privileges, _ := parsePrivileges(parts[0]) // the server's own
	if len(split(list, " WITH GRANT OPTION")) > 1 {
		privileges = append(privileges, privilege{keyword: grantOption})
	}
	for _, p := range privileges {
		if p.keyword != noPrivileges {
			h.held[p.key()] = p
		}
	}
}

func (h Holding) has(p privilege) bool {
	_, itself := h.held[p.key()]
	_, all := h.held[privilege{keyword: allPrivileges}]
	return itself || all && p.keyword != grantOption || p.keyword == noPrivileges && h.Account
}

// All says whether the account has every privilege that the Grant names.
func (h Holding) All() bool {
	return !slices.ContainsFunc(h.wanted, func(p privilege) bool { return !h.has(p) })
}

// Any says whether there is something to revoke.
func (h Holding) Any() bool { return len(h.revocable()) > 0 }

func (h Holding) revocable() []privilege {
	var held []privilege
	for _, p := range h.wanted {
		if p.keyword == allPrivileges {
			held = append(held, slices.DeleteFunc(slices.Collect(maps.Values(h.held)), func(p privilege) bool { return p.keyword == grantOption })...)
		} else if _, itself := h.held[p.key()]; itself || h.has(p) && p.column == "" && p.keyword != noPrivileges {
			held = append(held, p)
		}
	}
	return held
}

func (h Holding) revocations(privileges []privilege) []string {
	var statements []string
	for _, p := range privileges {
		statements = append(statements, fmt.Sprintf("REVOKE %s ON %s FROM %s", p, h.object, h.grant.Account().quoted()))
	}
	return statements
}

// Revoke takes away the privileges that the Grant names.
func (h Holding) Revoke() error { return h.client.exec(h.revocations(h.revocable())...) }

// Give grants the privileges, and if exclusive takes the others on the object away.
func (h Holding) Give(ssl SSL, exclusive bool) error {
	if !h.Account { // some servers would make one, without a password
		return fmt.Errorf("the user %s does not exist", h.grant.Account())
	}
	var names, statements []string
	suffix := ""
	for _, p := range h.wanted {
		if p.keyword == grantOption {
			suffix = " WITH GRANT OPTION"
		} else {
			names = append(names, p.String())
		}
	}
	if exclusive {
		others := maps.Clone(h.held)
		for _, p := range h.wanted {
			delete(others, p.key())
		}
		statements = h.revocations(slices.Collect(maps.Values(others)))
	}
	account := h.grant.Account().quoted()
	if len(ssl) > 0 {
		statements = append(statements, "ALTER USER "+account+" REQUIRE "+ssl.conditions())
	}
	return h.client.exec(append(statements, "GRANT "+cmp.Or(strings.Join(names, ", "), noPrivileges)+" ON "+h.object+" TO "+account+suffix)...)
}
