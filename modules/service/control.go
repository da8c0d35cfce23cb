package service

import (
	"errors"

	"brine/internal/function"
	"brine/internal/process"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		control("service.start", Start, "Starts a service."),
		control("service.stop", Stop, "Stops a service."),
		control("service.restart", Restart, "Restarts a service. The minion's own is restarted when the job is over."),
		control("service.reload", Reload, "Has a service read its configuration again."),
		control("service.force_reload", ForceReload, "Reloads a service, or restarts it if it cannot reload."),
		control("service.enable", Enable, "Has a service start at boot."),
		control("service.disable", Disable, "Keeps a service from starting at boot."),
		masking("service.mask", true, "Keeps systemd from starting a service at all."),
		masking("service.unmask", false, "Lets systemd start a masked service again."),
		systemctlReloadFunc(), maskedFunc(), statusFunc(), showFunc(), getRunningFunc(),
		question("service.available", "Says whether a service exists.", func(s Status) bool { return s.Available }),
		question("service.missing", "Says whether a service does not exist.", func(s Status) bool { return !s.Available }),
		question("service.enabled", "Says whether a service starts at boot.", func(s Status) bool { return s.Enabled }),
		question("service.disabled", "Says whether a service does not start at boot.", func(s Status) bool { return !s.Enabled }),
		listing("service.get_all", "", "Lists all services."),
		listing("service.get_enabled", "enabled", "Lists the services that start at boot."),
		listing("service.get_disabled", "disabled", "Lists the services that could start at boot, and do not."),
		listing("service.get_static", "static", "Lists the units that have no switch for starting at boot."),
	}
}

// lacksRoot is for the functions that Salt can point at another root folder.
var lacksRoot = []string{"root"}

type nameArgs struct {
	Name string `arg:"name,required" doc:"The service, or any unit of systemd."`
}

// SystemdArgs are the parameters of an action that matter only under systemd.
type SystemdArgs struct {
	NoBlock       bool `arg:"no_block" doc:"Under systemd, do not wait for the action to finish."`
	Unmask        bool `arg:"unmask" doc:"Under systemd, unmask the service first."`
	UnmaskRuntime bool `arg:"unmask_runtime" doc:"Under systemd, first remove a mask that lasts until the next boot."`
}

// Masks returns those masks of s that the arguments ask to remove: true for the runtime one.
func (a SystemdArgs) Masks(s *Service) (runtimes []bool) {
	if a.Unmask && s.Masked(false) {
		runtimes = append(runtimes, false)
	}
	if a.UnmaskRuntime && s.Masked(true) {
		runtimes = append(runtimes, true)
	}
	return runtimes
}

type controlArgs struct {
	nameArgs
	SystemdArgs
}

func control(name string, action Action, doc string) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Example: "nginx", Lacks: lacksRoot}, func(h *modules.Host, a controlArgs) (bool, error) {
		s, err := Named(h, a.Name)
		if err != nil {
			return false, err
		}
		for _, runtime := range a.Masks(s) {
			if err := s.SetMasked(false, runtime); err != nil {
				return false, err
			}
		}
		s.NoBlock = a.NoBlock
		err = s.Do(action)
		// Scripts expect False from an init script that fails, and from what cannot be stopped or disabled.
		if _, failed := errors.AsType[*process.ExitError](err); failed && (!s.UnderSystemd() || action == Stop || action == Disable) {
			h.Log.Error(err.Error())
			return false, modules.Exit(1)
		}
		return true, err
	})
}

// MaskArgs name a mask.
type MaskArgs struct {
	nameArgs
	Runtime bool `arg:"runtime" doc:"The mask that lasts only until the next boot."`
}

func masking(name string, masked bool, doc string) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Example: "nginx", Lacks: lacksRoot}, func(h *modules.Host, a MaskArgs) (bool, error) {
		s, err := Named(h, a.Name)
		if err != nil {
			return false, err
		}
		return true, s.SetMasked(masked, a.Runtime)
	})
}

func systemctlReloadFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "service.systemctl_reload", Doc: "Has systemd read its unit files again.",
	}, func(h *modules.Host, _ modules.NoArgs) (bool, error) { return true, ReloadSystemd(h) })
}
