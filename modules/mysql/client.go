// Package mysql manages a MySQL or MariaDB server through the host's client program. SQL goes
// to its standard input. It may import modules, config, handout and the packages below them.
package mysql

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"brine/internal/argv"
	"brine/internal/process"
	"brine/modules"
	"brine/modules/config"
	"brine/modules/handout"
)

// Unsupported are Salt's arguments for its Python driver.
var Unsupported = []string{"connection_conv", "connection_default_group", "client_flags"}

// Connection is the parameters by which a server is reached.
type Connection struct {
	Server      string `arg:"connection_host" doc:"The server; by default, the setting mysql.host, or the local socket."`
	Login       string `arg:"connection_user" doc:"The user to log in as; by default, mysql.user."`
	Pass        string `arg:"connection_pass,secret" doc:"That user's password; by default, mysql.pass."`
	Port        string `arg:"connection_port" doc:"The server's port; by default, mysql.port."`
	DB          string `arg:"connection_db" doc:"The database to connect to; by default, mysql.db."`
	Socket      string `arg:"connection_unix_socket" doc:"The server's socket; by default, mysql.unix_socket."`
	DefaultFile string `arg:"connection_default_file" doc:"An option file with a [client] group; by default, mysql.default_file. As an argument, it turns the other settings off."`
	Charset     string `arg:"connection_charset" doc:"The connection's character set; by default, mysql.charset, or utf8mb4."`
}

// Client runs SQL on one server.
type Client struct {
	Connection
	h       *modules.Host
	program string
}

// Open fills in what the settings and the pillar say. It does not connect yet.
func (c Connection) Open(h *modules.Host) (Client, error) {
	settings := map[string]*string{"charset": &c.Charset}
	if c.DefaultFile == "" {
		settings = map[string]*string{
			"host": &c.Server, "user": &c.Login, "pass": &c.Pass, "port": &c.Port, "db": &c.DB,
			"unix_socket": &c.Socket, "default_file": &c.DefaultFile, "charset": &c.Charset,
		}
	}
	for name, field := range settings {
		if err := config.Fill(h, field, "mysql."+name); err != nil {
			return Client{}, err
		}
	}
	// In some others, a byte of a character can pass for a backslash.
	if c.Charset = cmp.Or(strings.ToLower(c.Charset), "utf8mb4"); !slices.Contains([]string{"utf8", "utf8mb3", "utf8mb4", "latin1", "ascii"}, c.Charset) {
		return Client{}, fmt.Errorf("Brine sends UTF-8, and cannot use the character set %s for a connection; use utf8mb4", c.Charset)
	}
	program, err := h.Which("mariadb")
	if err != nil {
		program, err = h.Which("mysql")
	}
	if err == nil && c.DefaultFile != "" {
		_, err = os.Stat(c.DefaultFile) // the client would pass over it
	}
	return Client{c, h, program}, err
}

// optionFile keeps the password off the command line.
func (c Client) optionFile() string {
	var file strings.Builder
	if c.DefaultFile != "" {
		fmt.Fprintln(&file, "!include", c.DefaultFile)
	}
	fmt.Fprintln(&file, "[client]")
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for _, option := range [][2]string{{"host", c.Server}, {"user", c.Login}, {"password", c.Pass}, {"port", c.Port}, {"socket", c.Socket}} {
		if option[1] != "" {
			fmt.Fprintf(&file, "%s=\"%s\"\n", option[0], escape.Replace(option[1]))
		}
	}
	return file.String()
}

// Error is what the server or the client library refused.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("MySQL Error %d: %s", e.Code, e.Message) }

// Denied says whether err is about a wrong user or password.
func Denied(err error) bool { return hasCode(err, 1045, 1698) }

// Unreachable says whether err is about a server, a login or a database that is not there.
func Unreachable(err error) bool { return Denied(err) || hasCode(err, 1049, 2002, 2003, 2005) }

func hasCode(err error, codes ...int) bool {
	refusal, is := errors.AsType[*Error](err)
	return is && slices.Contains(codes, refusal.Code)
}

var errorSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ERROR (\d+)[^:]*: (.*)`) })

// run returns the lines of every result, each result's column names first.
func (c Client) run(script string) (lines [][]string, err error) {
	var out string
	err = handout.With(c.h, "", map[string]string{"my.cnf": c.optionFile()}, func(folder string) error {
		// In binary mode the client takes no commands of its own, and with --quick it names the columns of an empty result.
		args := argv.List{c.program, "--defaults-file=" + filepath.Join(folder, "my.cnf"), "--batch", "--binary-mode", "--quick", "--column-names",
			"--skip-force", "--connect-timeout=30", "--default-character-set=" + c.Charset}
		args.Set("--database", c.DB)
		out, err = c.h.Output(modules.Command{Args: args, Stdin: strings.NewReader(script), Dir: "/"})
		return err
	})
	// Only the message is kept: the client also prints the statement, which may hold a password.
	if exit, exited := errors.AsType[*process.ExitError](err); exited {
		if parts := errorSyntax().FindStringSubmatch(exit.Stderr); parts != nil {
			code, _ := strconv.Atoi(parts[1])
			return nil, &Error{code, parts[2]}
		}
	}
	unescape := strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n", `\0`, "\x00")
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i, field := range fields {
			fields[i] = unescape.Replace(field)
		}
		lines = append(lines, fields)
	}
	return lines, err
}

// rows runs statements that this package has quoted, and returns the rows of their one result.
func (c Client) rows(statements ...string) ([][]string, error) {
	lines, err := c.run(quotingMode + strings.Join(statements, ";\n"))
	return lines[min(1, len(lines)):], err
}

func (c Client) exec(statements ...string) error {
	_, err := c.rows(statements...)
	return err
}

func (c Client) column(query string) ([]string, error) {
	rows, err := c.rows(query)
	column := make([]string, len(rows))
	for i, row := range rows {
		column[i] = row[0]
	}
	return column, err
}

// Version returns the server's version.
func (c Client) Version() (string, error) {
	versions, err := c.column("SELECT VERSION()")
	return strings.Join(versions, ""), err
}
