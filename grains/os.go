package grains

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"brine/internal/value"
)

// distribution is what a host's release files say, in Salt's terms.
type distribution struct {
	os, family, fullname, release, codename string
}

func addOS(grains *value.Map, host root) {
	release := variables(host.read("/etc/os-release", "/usr/lib/os-release"))
	lsb := variables(host.read("/etc/lsb-release"))
	d := identify(host, release, lsb)
	grains.Update(value.MapOf(
		"os", d.os, "os_family", d.family, "osfullname", d.fullname, "osrelease", d.release, "oscodename", d.codename,
		"osarch", packageArch(d.family, value.Str(grains.At("cpuarch"))),
		"lsb_distrib_id", cmp.Or(lsb["DISTRIB_ID"], release["NAME"], d.fullname),
		"lsb_distrib_release", cmp.Or(lsb["DISTRIB_RELEASE"], d.release),
		"lsb_distrib_codename", cmp.Or(lsb["DISTRIB_CODENAME"], d.codename)))
	if description := lsb["DISTRIB_DESCRIPTION"]; description != "" {
		grains.Set("lsb_distrib_description", value.String(description))
	}
	if d.release != "" {
		d.addRelease(grains)
	}
}

// variables reads a file of shell assignments.
func variables(text string) map[string]string {
	all := map[string]string{}
	for name, v := range pairs(text, "=") {
		if unquoted, err := strconv.Unquote(v); err == nil {
			all[name] = unquoted
		} else {
			all[name] = strings.Trim(v, `"'`)
		}
	}
	return all
}

func identify(host root, release, lsb map[string]string) distribution {
	d := distribution{
		fullname: cmp.Or(release["NAME"], lsb["DISTRIB_ID"], "Linux"),
		release:  release["VERSION_ID"],
		codename: release["VERSION_CODENAME"],
	}
	d.os = osName(d.fullname)
	switch id := release["ID"]; id {
	case "debian", "ubuntu", "linuxmint", "pop", "mendel", "astra":
	case "almalinux", "rocky":
		d.codename = cmp.Or(d.codename, inParentheses(release["VERSION"]))
	default:
		d.followOlderFiles(host, release, lsb)
	}
	d.family = cmp.Or(familyOf(d.os), familyLike(release["ID_LIKE"]), d.os)
	return d
}

// followOlderFiles covers the distributions for which Salt looks beyond os-release.
func (d *distribution) followOlderFiles(host root, release, lsb map[string]string) {
	d.release = cmp.Or(lsb["DISTRIB_RELEASE"], d.release)
	d.codename = cmp.Or(lsb["DISTRIB_CODENAME"], d.codename)
	if _, stated := release["VERSION_CODENAME"]; d.codename == "" && !stated {
		d.codename = release["PRETTY_NAME"]
	}
	if strings.HasPrefix(d.codename, "CentOS Linux") {
		// Only this file has the minor release.
		_, after, _ := strings.Cut(host.read("/etc/centos-release"), " release ")
		number, _, _ := strings.Cut(after, " ")
		d.release = cmp.Or(number, d.release)
	}
	if strings.Contains(d.codename, "Red Hat") {
		d.codename = inParentheses(release["VERSION"])
	}
	if cpe := release["CPE_NAME"]; strings.Contains(cpe, ":suse:") || strings.Contains(cpe, ":opensuse:") {
		d.os = "SUSE"
	}
	if d.fullname == "openSUSE Leap" {
		d.fullname = "Leap"
	}
}

func inParentheses(text string) string {
	_, after, _ := strings.Cut(text, "(")
	inside, _, _ := strings.Cut(after, ")")
	return inside
}

func (d distribution) addRelease(grains *value.Map) {
	var parts value.Tuple
	for part := range strings.SplitSeq(d.release, ".") {
		if n, err := strconv.ParseUint(part, 10, 63); err == nil {
			parts = append(parts, value.Int(n))
		} else {
			parts = append(parts, value.String(part))
		}
	}
	grains.Set("osrelease_info", parts)
	if major, ok := parts[0].(value.Int); ok {
		grains.Set("osmajorrelease", major)
	}
	name, version := d.fullname, value.Str(parts[0])
	if slices.Contains([]string{"Debian", "Raspbian"}, d.os) {
		name = d.os
	}
	if slices.Contains([]string{"Ubuntu", "Pop"}, d.os) {
		version = d.release
	}
	grains.Set("osfinger", value.String(name+"-"+version))
}

// packageArch is the package manager's name for the architecture.
func packageArch(family, machine string) string {
	if family != "Debian" {
		return machine
	}
	// A 64-bit kernel may run a 32-bit system, for which this program was then built.
	switch runtime.GOARCH {
	case "386":
		return "i386"
	case "arm":
		return "armhf"
	case "ppc64le":
		return "ppc64el"
	case "mips64le":
		return "mips64el"
	}
	return runtime.GOARCH
}
