// Package firewalld reads and changes the permanent configuration of firewalld
// through firewall-cmd. It may import modules and the packages below it.
package firewalld

import (
	"errors"
	"strings"

	"brine/internal/function"
	"brine/internal/process"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "firewalld.reload_rules", Doc: "Put the permanent configuration into effect."},
			func(h *modules.Host, _ modules.NoArgs) (string, error) { return Run(h, "--reload") }),
		modules.Declare(function.Info{Name: "firewalld.default_zone", Doc: "Return the default zone.", Effect: function.Reads},
			func(h *modules.Host, _ modules.NoArgs) (string, error) { return Run(h, "--get-default-zone") }),
	}
}

// Run runs firewall-cmd, and returns what it said.
func Run(h *modules.Host, options ...string) (string, error) {
	said, err := h.Exec("firewall-cmd", options...)
	return strings.TrimSpace(said), err
}

// Unreachable says whether an error means that the daemon, or the bus that leads to it, is not running.
func Unreachable(err error) bool {
	const noBus, notRunning = 36, 252
	exit, exited := errors.AsType[*process.ExitError](err)
	return exited && (exit.Status == noBus || exit.Status == notRunning)
}

// Object is a zone or a service of the permanent configuration.
type Object struct {
	Kind string // "zone" or "service"
	Name string
}

// Siblings returns the names of all objects of its kind.
func (o Object) Siblings(h *modules.Host) ([]string, error) {
	names, err := Run(h, "--permanent", "--get-"+o.Kind+"s")
	return strings.Fields(names), err
}

// Create makes it, without settings.
func (o Object) Create(h *modules.Host) error {
	_, err := Run(h, "--permanent", "--new-"+o.Kind+"="+o.Name)
	return err
}

// Change applies options such as --add-port=80/tcp.
func (o Object) Change(h *modules.Host, options ...string) error {
	_, err := Run(h, append([]string{"--permanent", "--" + o.Kind + "=" + o.Name}, options...)...)
	return err
}

// Settings returns the items under each heading of its description, such as "ports" or "rich rules".
func (o Object) Settings(h *modules.Host) (map[string][]string, error) {
	description, err := Run(h, "--permanent", "--info-"+o.Kind+"="+o.Name)
	settings, heading := map[string][]string{}, ""
	for line := range strings.Lines(description) {
		if strings.HasPrefix(line, "\t") { // long items have a line each
			if item := strings.TrimSpace(line); item != "" {
				settings[heading] = append(settings[heading], item)
			}
			continue
		}
		var items string
		heading, items, _ = strings.Cut(strings.TrimSpace(line), ":")
		settings[heading] = strings.Fields(items)
	}
	return settings, err
}
