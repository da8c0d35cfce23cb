package grains

import (
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/value"
)

func addKernel(grains *value.Map, host root) {
	var names unix.Utsname
	_ = unix.Uname(&names) // fails only for a bad pointer
	grains.Update(value.MapOf(
		"kernel", unix.ByteSliceToString(names.Sysname[:]),
		"nodename", unix.ByteSliceToString(names.Nodename[:]),
		"kernelrelease", unix.ByteSliceToString(names.Release[:]),
		"kernelversion", unix.ByteSliceToString(names.Version[:]),
		"cpuarch", unix.ByteSliceToString(names.Machine[:]),
		"ps", "ps -efHww"))
	addLazy(grains, "kernelparams", func() []value.Tuple { return kernelParams(host.read("/proc/cmdline")) })
	if files := []string{"/etc/machine-id", "/var/lib/dbus/machine-id"}; host.has(files...) {
		addLazy(grains, "machine_id", func() string { return host.read(files...) })
	}
	if host.has("/usr/sbin/selinuxenabled") {
		addLazy(grains, "selinux", func() *value.Map { return selinux(host) })
	}
}

// kernelParams gives a (name, value) pair for each parameter, with None for one without a value.
func kernelParams(cmdline string) []value.Tuple {
	var params []value.Tuple
	quoted := false
	for _, param := range strings.FieldsFunc(cmdline, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ' ' && !quoted
	}) {
		name, given, hasValue := strings.Cut(strings.ReplaceAll(param, `"`, ""), "=")
		pair := value.Tuple{value.String(name), nil}
		if hasValue {
			pair[1] = value.String(given)
		}
		params = append(params, pair)
	}
	return params
}

func selinux(host root) *value.Map {
	switch host.read("/sys/fs/selinux/enforce") {
	case "1":
		return value.MapOf("enabled", true, "enforced", "Enforcing")
	case "0":
		return value.MapOf("enabled", true, "enforced", "Permissive")
	}
	return value.MapOf("enabled", false, "enforced", "Disabled")
}
