// Package postgres manages a PostgreSQL server through the host's psql. SQL goes to
// its standard input. It may import modules, cmd, config and the packages below them.
package postgres

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"brine/internal/argv"
	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/config"
)

// Connection is the parameters by which the execution functions reach a server.
type Connection struct {
	User     string `arg:"user" doc:"The role to log in as; by default, the setting postgres.user."`
	Host     string `arg:"host" doc:"The server, or its socket's folder; by default, postgres.host."`
	Port     string `arg:"port" doc:"Its port; by default, postgres.port."`
	DB       string `arg:"maintenance_db" doc:"The database to connect to; by default, postgres.maintenance_db, or postgres."`
	Password string `arg:"password,secret" doc:"The role's password; by default, postgres.pass."`
	RunAs    string `arg:"runas" doc:"The user who runs psql; for a socket, postgres by default."`
}

// Login is a Connection under the names that the states and the functions for schemas use.
type Login struct {
	RunAs    string `arg:"user" doc:"The user who runs psql; for a socket, postgres by default."`
	User     string `arg:"db_user" doc:"The role to log in as; by default, the setting postgres.user."`
	Password string `arg:"db_password,secret" doc:"The role's password; by default, postgres.pass."`
	Host     string `arg:"db_host" doc:"The server, or its socket's folder; by default, postgres.host."`
	Port     string `arg:"db_port" doc:"Its port; by default, postgres.port."`
}

// To returns the Connection to a database, or to the default one for "".
func (l Login) To(database string) Connection {
	return Connection{User: l.User, Host: l.Host, Port: l.Port, DB: database, Password: l.Password, RunAs: l.RunAs}
}

// Client runs SQL in one database.
type Client struct {
	Connection
	h       *modules.Host
	psql    string
	timeout time.Duration
}

// Open fills in what the settings and the pillar say. It does not connect yet.
func (c Connection) Open(h *modules.Host) (Client, error) {
	var folder, timeout string
	for name, field := range map[string]*string{
		"user": &c.User, "host": &c.Host, "port": &c.Port, "maintenance_db": &c.DB, "pass": &c.Password, "bins_dir": &folder, "timeout": &timeout,
	} {
		if err := config.Fill(h, field, "postgres."+name); err != nil {
			return Client{}, err
		}
	}
	if c.DB = cmp.Or(c.DB, "postgres"); c.Host == "" || filepath.IsAbs(c.Host) {
		c.RunAs = cmp.Or(c.RunAs, h.Process.RunAs, "postgres")
	}
	limit, err := time.ParseDuration(cmp.Or(timeout, "0") + "s")
	if err != nil {
		return Client{}, fmt.Errorf("postgres.timeout is '%s', which is not a number of seconds", timeout)
	}
	psql, err := h.Which("psql")
	if err != nil && folder != "" {
		psql, err = h.Which(filepath.Join(folder, "psql"))
	}
	return Client{c, h, psql, limit}, err
}

// UnreachableError says that psql could not connect.
type UnreachableError struct{ error }

func (e *UnreachableError) Unwrap() error { return e.error }

// statusUnreachable is psql's exit status for a connection that failed.
const statusUnreachable = 2

func (c Client) run(script string, options ...string) (string, error) {
	if strings.ContainsRune(script, 0) {
		return "", errors.New("PostgreSQL takes no NUL character in a name or a value")
	}
	env := argv.List{"PATH=" + process.SystemPath, "PGCLIENTENCODING=UTF8", "PGDATESTYLE=ISO,MDY", "PGCONNECT_TIMEOUT=30"}
	env.Set("PGUSER", c.User)
	env.Set("PGHOST", c.Host)
	env.Set("PGPORT", c.Port)
	env.Set("PGDATABASE", c.DB)
	env.Set("PGPASSWORD", c.Password)
	// A terse error does not quote its statement, which may hold a password.
	args := append([]string{c.psql, "--no-psqlrc", "--no-password", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", "--file=-"}, options...)
	out, err := c.h.Output(modules.Command{Args: args, Stdin: strings.NewReader(script), Env: env, CleanEnv: true, User: c.RunAs, Dir: "/", Timeout: c.timeout})
	if exit, exited := errors.AsType[*process.ExitError](err); exited {
		exit.Program, exit.Stderr = "psql", strings.ReplaceAll(exit.Stderr, "psql:<stdin>:", "line ")
		if exit.Status == statusUnreachable {
			err = &UnreachableError{exit}
		}
	}
	return out, err
}

// Exec runs statements, in one transaction if there are several.
func (c Client) Exec(statements ...string) error {
	var options argv.List
	options.AddIf(len(statements) > 1, "--single-transaction")
	_, err := c.run(strings.Join(statements, ";\n"), options...)
	return err
}

// Row is a result's row, with text for each column.
type Row struct{ *value.Map }

// Text returns a column. NULL is "".
func (r Row) Text(column string) string {
	text, _ := r.At(column).(value.String)
	return string(text)
}

// Query runs a query that gives rows.
func (c Client) Query(query string) ([]Row, error) { return c.queryAfter("", query) }

func (c Client) queryAfter(preamble, query string) ([]Row, error) {
	out, err := c.run(preamble + "COPY (" + strings.TrimRight(query, "; \t\r\n") + "\n) TO STDOUT WITH (FORMAT csv, HEADER, NULL '', FORCE_QUOTE *)")
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	var rows []Row
	for _, record := range records[min(1, len(records)):] {
		row := Row{value.NewMap(len(record))}
		for i, text := range record {
			row.Set(records[0][i], value.String(text))
		}
		rows = append(rows, row)
	}
	return rows, err
}

// Listing is things by name, each with its columns.
type Listing struct{ *value.Map }

// Find returns one of them.
func (l Listing) Find(name string) (Row, bool) {
	row, found := l.At(name).(*value.Map)
	return Row{row}, found
}

// list runs a query that has a column "name".
func (c Client) list(query string) (Listing, error) {
	rows, err := c.Query(query)
	listing := Listing{value.NewMap(len(rows))}
	for _, row := range rows {
		listing.Set(row.Text("name"), row.Map)
		row.Delete("name")
	}
	return listing, err
}
