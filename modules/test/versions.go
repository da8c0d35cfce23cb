package test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"brine/internal/value"
	"brine/internal/version"
	"brine/modules"
)

func saltVersion(*modules.Host, modules.NoArgs) (string, error) { return version.Salt, nil }

func versionsInformation(h *modules.Host, _ modules.NoArgs) (*value.Map, error) {
	libraries := value.MapOf("Go", runtime.Version())
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, library := range build.Deps {
			libraries.Set(library.Path, value.String(library.Version))
		}
	}
	return value.MapOf(
		"Salt Version", value.MapOf("Salt", version.Salt, "Brine", version.Brine),
		"Dependency Versions", libraries,
		"System Versions", value.MapOf(
			"dist", strings.Join([]string{h.Grain("os"), h.Grain("osrelease"), h.Grain("oscodename")}, " "),
			"machine", h.Grain("cpuarch"), "release", h.Grain("kernelrelease"), "system", h.Grain("kernel")),
	), nil
}

func versionsReport(h *modules.Host, args modules.NoArgs) (string, error) {
	sections, err := versionsInformation(h, args)
	var report strings.Builder
	for title, section := range sections.All() {
		fmt.Fprintf(&report, "%s:\n", title)
		for name, release := range section.(*value.Map).All() {
			fmt.Fprintf(&report, "    %s: %s\n", name, release)
		}
		report.WriteString("\n")
	}
	return strings.TrimSpace(report.String()), err
}
