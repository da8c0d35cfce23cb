package service

import (
	"brine/internal/value"
	"brine/modules"
)

// Provider returns Salt's name for the module that controls this host's services.
func Provider(h *modules.Host) (string, error) {
	system, err := initSystemOf(h)
	if _, isSystemd := system.(systemd); isSystemd || err != nil {
		return "systemd_service", err
	}
	if chosen := h.Config.Map("providers").At("service"); chosen != nil {
		return value.Str(chosen), nil
	}
	switch h.Grain("os_family") {
	case "Debian":
		return "debian_service", nil
	case "RedHat":
		return "rh_service", nil
	}
	return "linux_service", nil
}
