package grains

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"brine/internal/value"
)

func addInit(grains *value.Map, host root) {
	addLazy(grains, "init", func() string { return initSystem(host) })
	if host.has("/usr/bin/systemctl", "/bin/systemctl") {
		addLazy(grains, "systemd", func() *value.Map { return systemd(host) })
	}
}

func initSystem(host root) string {
	if host.has("/run/systemd/system") {
		return "systemd"
	}
	command := strings.Split(host.read("/proc/1/cmdline"), "\x00")
	if path.Base(command[0]) == "init" {
		program := strings.ToLower(host.read("/sbin/init"))
		for _, name := range []string{"upstart", "sysvinit", "systemd"} {
			if strings.Contains(program, name) {
				return name
			}
		}
	}
	for _, word := range command {
		switch name := path.Base(word); name {
		case "supervisord", "dumb-init", "tini", "runit":
			return name
		case "my_init":
			return "runit"
		}
	}
	return "unknown"
}

// systemd finds what "systemctl --version" prints in systemd's shared library or, before release 231, its program.
func systemd(host root) *value.Map {
	const library = "systemd/libsystemd-shared-*.so"
	files := slices.Concat(host.glob("/usr/lib*/"+library), host.glob("/usr/lib/*-linux-*/"+library), host.glob("/lib/"+library))
	program := host.read(append(files, "/usr/lib/systemd/systemd", "/lib/systemd/systemd")...)
	_, version, _ := strings.Cut(program, "\x00systemd ")
	if len(files) > 0 {
		_, version, _ = strings.Cut(files[0], "-shared-")
	}
	version = version[:len(version)-len(strings.TrimLeft(version, "0123456789"))]
	var features string
	if at := max(strings.Index(program, "+PAM "), strings.Index(program, "-PAM ")); at >= 0 {
		features, _, _ = strings.Cut(program[at:], "\x00")
	}
	// Copies, or the grain would hold on to megabytes of the program.
	return value.MapOf("version", cmp.Or(strings.Clone(version), "UNDEFINED"), "features", strings.Clone(features))
}
