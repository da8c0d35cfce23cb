// Package service controls services through the init system that runs: systemd
// or SysV init. It may import modules and the packages below it.
package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"brine/internal/value"
	"brine/modules"
)

// Action is something to do to a service, spelled as both init systems spell it.
type Action string

// The actions.
const (
	Start       Action = "start"
	Stop        Action = "stop"
	Restart     Action = "restart"
	Reload      Action = "reload"
	ForceReload Action = "force-reload"
	Enable      Action = "enable"
	Disable     Action = "disable"
)

// Status is what the init system knows of a service.
type Status struct {
	Available bool
	Running   bool
	Starting  bool // on its way up, perhaps between two crashes
	Enabled   bool
	Static    bool // it has no switch for starting at boot, and counts as enabled
	Stale     bool // its unit file has changed since systemd read it
	Own       bool // it is this very process
}

type initSystem interface {
	status(name, signature string) (Status, error)
	// commands returns the programs that carry out an action, in order.
	commands(action Action, name string, noBlock bool) [][]string
	// files returns the paths at which the service may be defined.
	files(name string) []string
	// all returns every service, with "enabled", "disabled" or another word for how it starts.
	all() (map[string]string, error)
}

// ErrNoSystemd is the error of what only systemd can do.
var ErrNoSystemd = errors.New("this needs systemd, which is not running on this host")

// systemdRuns is the test of sd_booted(3): an installed systemd is not enough.
func systemdRuns() bool {
	_, err := os.Stat("/run/systemd/system")
	return err == nil
}

func initSystemOf(h *modules.Host) (initSystem, error) {
	provider := h.Config.Map("providers").At("service")
	switch name := value.Str(provider); {
	case provider == nil && systemdRuns(), name == "systemd", name == "systemd_service":
		if !systemdRuns() {
			return nil, fmt.Errorf("the providers setting names %s: %w", name, ErrNoSystemd)
		}
		return systemd{h}, nil
	case provider == nil, name == "debian_service", name == "rh_service", name == "linux_service", name == "service":
		return sysv{h}, nil
	default:
		return nil, fmt.Errorf("the providers setting names the service provider '%s'; Brine has systemd_service, debian_service and rh_service", name)
	}
}

// Service is one service, which need not exist.
type Service struct {
	Name string
	// Signature, under SysV init, is a pattern for the command line of the running service.
	Signature string
	// NoBlock, under systemd, queues an action without waiting for it.
	NoBlock bool

	h    *modules.Host
	init initSystem
}

// Named returns a service of the init system that runs.
func Named(h *modules.Host, name string) (*Service, error) {
	if name == "" || name[0] == '-' || name[0] == '.' || strings.ContainsAny(name, "/*?[") || strings.ContainsFunc(name, unicode.IsSpace) {
		return nil, fmt.Errorf("%q is not the name of a service", name)
	}
	system, err := initSystemOf(h)
	return &Service{Name: name, h: h, init: system}, err
}

// Status looks at the service, and changes nothing.
func (s *Service) Status() (Status, error) { return s.init.status(s.Name, s.Signature) }

// Files returns the paths at which the service may be defined.
func (s *Service) Files() []string { return s.init.files(s.Name) }

// UnderSystemd says whether systemd is the init system.
func (s *Service) UnderSystemd() bool {
	_, is := s.init.(systemd)
	return is
}

// Do carries out an action, after systemd has read a unit file that changed.
// If it would end this process, it waits until the job is over, so that the result is not lost.
func (s *Service) Do(action Action) error {
	status, err := s.Status()
	if err == nil && status.Stale {
		err = ReloadSystemd(s.h)
	}
	if err != nil {
		return err
	}
	if status.Own && (action == Stop || action == Restart || action == ForceReload) {
		context.AfterFunc(s.h.Ctx, func() { s.startDetached(action) })
		return nil
	}
	for _, args := range s.init.commands(action, s.Name, s.NoBlock) {
		if _, err := s.h.Output(inOwnLocale(args)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) startDetached(action Action) {
	for _, args := range s.init.commands(action, s.Name, true) {
		if _, err := s.h.Process.Start(context.WithoutCancel(s.h.Ctx), inOwnLocale(args)); err != nil {
			s.h.Log.Error("cannot control the minion's own service", "action", action, "error", err)
		}
	}
}

// inOwnLocale keeps the C locale from a daemon that an init script starts.
func inOwnLocale(args []string) modules.Command { return modules.Command{Args: args, KeepLocale: true} }

// InOwnScope returns a command line that goes on when systemd stops the
// minion's service, as an upgrade of the minion's package does.
func InOwnScope(h *modules.Host, args []string) []string {
	if wanted, set := h.Config.Get("systemd.scope"); set && !value.Truth(wanted) || !systemdRuns() || os.Geteuid() != 0 {
		return args
	}
	return append([]string{"systemd-run", "--scope", "--quiet", "--"}, args...)
}
