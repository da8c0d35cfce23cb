// Package provider says under which name Salt knows what serves a module, which
// formulas ask to learn the init system or the package manager. It may import
// modules, the pkg and service modules, and the packages below them.
package provider

import (
	"cmp"

	"brine/internal/function"
	"brine/modules"
	"brine/modules/pkg"
	"brine/modules/service"
)

// Functions returns test.provider.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "test.provider", Effect: function.Reads, Example: "service",
			Doc: "Return Salt's name for what serves a module on this host, such as systemd_service or aptpkg, or '' if nothing does."}, provider),
	}
}

type providerArgs struct {
	Module string `arg:"module,required" doc:"A module, such as pkg."`
}

func provider(h *modules.Host, args providerArgs) (string, error) {
	switch {
	case !h.Functions.HasModule(args.Module):
		return "", nil
	case args.Module == "service":
		return service.Provider(h)
	case args.Module == "pkg":
		return packageProvider(h), nil
	}
	renamed := map[string]string{
		"cmd": "cmdmod", "debconf": "debconfmod", "group": "groupadd", "ini": "ini_manage", "locale": "localemod", "log": "logmod",
		"random": "mod_random", "shadow": "linux_shadow", "sys": "sysmod", "sysctl": "linux_sysctl", "user": "useradd", "virtualenv": "virtualenv_mod",
	}
	return cmp.Or(renamed[args.Module], args.Module), nil
}

func packageProvider(h *modules.Host) string {
	switch family, err := pkg.FamilyOf(h); {
	case err != nil: // the host has neither
		return ""
	case family == pkg.Apt:
		return "aptpkg"
	}
	return "yumpkg"
}
