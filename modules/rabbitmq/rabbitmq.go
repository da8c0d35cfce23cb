// Package rabbitmq works on the host's RabbitMQ node through its command-line
// tools. It may import modules and the packages below it.
package rabbitmq

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/process"
	"brine/modules"
)

// Node says how to reach the node.
type Node struct {
	RunAs string `arg:"runas" doc:"The user who runs RabbitMQ's tools."`
}

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "rabbitmq.list_vhosts", Doc: "List the virtual hosts.", Effect: function.Reads},
			func(h *modules.Host, n Node) ([]string, error) { return n.VHosts(h) }),
		modules.Declare(function.Info{Name: "rabbitmq.list_users", Doc: "Return each user's tags.", Effect: function.Reads},
			func(h *modules.Host, n Node) (map[string][]string, error) { return n.Users(h) }),
	}
}

func (n Node) run(h *modules.Host, command []string, input string, operands ...string) (string, error) {
	if err := argv.CheckOperands(operands...); err != nil {
		return "", err
	}
	return h.Output(modules.Command{
		Args: append(command, operands...), User: n.RunAs, Stdin: strings.NewReader(input),
		Env: []string{"LC_ALL=C.UTF-8"}, KeepLocale: true, // Erlang reads its arguments by the locale
	})
}

// Control runs a command of rabbitmqctl.
func (n Node) Control(h *modules.Host, verb string, operands ...string) error {
	_, err := n.run(h, []string{"rabbitmqctl", verb}, "", operands...)
	return err
}

// WithPassword runs a command of rabbitmqctl on a user, and passes the password on standard input.
func (n Node) WithPassword(h *modules.Host, verb, user, password string) error {
	if password == "" || password != strings.TrimSpace(password) || strings.Contains(password, "\n") {
		return errors.New("the password must be one line that is not empty, with no space at either end")
	}
	_, err := n.run(h, []string{"rabbitmqctl", verb}, password+"\n", user)
	return err
}

// Accepts says whether a user has this password.
func (n Node) Accepts(h *modules.Host, user, password string) (bool, error) {
	err := n.WithPassword(h, "authenticate_user", user, password)
	if hasStatus(err, badData) {
		return false, nil
	}
	return err == nil, err
}

// The tools' exit statuses.
const (
	notReady = 64 // the node runs, but has not started RabbitMQ
	badData  = 65
	noNode   = 69
)

func hasStatus(err error, statuses ...int) bool {
	exit, exited := errors.AsType[*process.ExitError](err)
	return exited && slices.Contains(statuses, exit.Status)
}

// Unreachable says whether an error means that RabbitMQ is not running.
func Unreachable(err error) bool { return hasStatus(err, notReady, noNode) }

func list[Row any](h *modules.Host, n Node, verb string, operands ...string) (rows []Row, err error) {
	listing, err := n.run(h, []string{"rabbitmqctl", verb, "--formatter=json"}, "", operands...)
	if err == nil {
		err = json.Unmarshal([]byte(listing), &rows)
	}
	return rows, err
}

// VHosts returns the virtual hosts.
func (n Node) VHosts(h *modules.Host) (names []string, err error) {
	rows, err := list[struct{ Name string }](h, n, "list_vhosts")
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names, err
}

// Users returns each user's tags.
func (n Node) Users(h *modules.Host) (map[string][]string, error) {
	rows, err := list[struct {
		User string
		Tags []string
	}](h, n, "list_users")
	users := map[string][]string{}
	for _, row := range rows {
		users[row.User] = row.Tags
	}
	return users, err
}

// Permission is the patterns of what a user may do in a virtual host.
type Permission struct{ VHost, Configure, Write, Read string }

// Permissions returns those of a user.
func (n Node) Permissions(h *modules.Host, user string) ([]Permission, error) {
	return list[Permission](h, n, "list_user_permissions", user)
}

// Permit gives a user a permission, in place of the old one for its virtual host.
func (n Node) Permit(h *modules.Host, user string, p Permission) error {
	_, err := n.run(h, []string{"rabbitmqctl", "set_permissions", "--vhost=" + p.VHost}, "", user, p.Configure, p.Write, p.Read)
	return err
}

// Plugins returns the enabled plugins, with those that they depend on.
func (n Node) Plugins(h *modules.Host) ([]string, error) {
	names, err := n.run(h, []string{"rabbitmq-plugins", "list", "--minimal", "--implicitly-enabled", "--silent"}, "")
	return strings.Fields(names), err
}

// SwitchPlugin runs "enable" or "disable" on a plugin.
func (n Node) SwitchPlugin(h *modules.Host, verb, name string) error {
	_, err := n.run(h, []string{"rabbitmq-plugins", verb}, "", name)
	return err
}
