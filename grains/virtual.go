package grains

import (
	"strings"

	"brine/internal/value"
)

// virtualization is a host's virtual and virtual_subtype grains.
type virtualization struct{ kind, subtype string }

// A sign is a text that gives a virtualization away.
type sign struct {
	text string
	virtualization
}

var containerSigns = []sign{
	{"lxc", virtualization{"container", "LXC"}},
	{"docker", virtualization{"container", "Docker"}},
	{"podman", virtualization{"container", "Podman"}},
	{"libpod", virtualization{"container", "libpod"}},
	{"kubepods", virtualization{"container", "kubernetes"}},
	{"systemd-nspawn", virtualization{"container", "systemd-nspawn"}},
}

var firmwareSigns = []sign{
	{"VirtualBox", virtualization{kind: "VirtualBox"}},
	{"VMware", virtualization{kind: "VMware"}},
	{"RHEV Hypervisor", virtualization{"kvm", "rhev"}},
	{"oVirt", virtualization{"kvm", "ovirt"}},
	{"Google", virtualization{kind: "gce"}},
	{"BHYVE", virtualization{kind: "bhyve"}},
	{"Parallels", virtualization{kind: "Parallels"}},
	{"HVM domU", virtualization{"xen", "Xen HVM DomU"}},
	{"Amazon EC2", virtualization{"Nitro", "Amazon EC2"}},
	{"Microsoft Corporation Virtual Machine", virtualization{kind: "VirtualPC"}},
	{"QEMU", virtualization{kind: "kvm"}},
	{"KVM", virtualization{kind: "kvm"}},
	{"OpenStack", virtualization{kind: "kvm"}},
	{"DigitalOcean", virtualization{kind: "kvm"}},
	{"Hetzner vServer", virtualization{kind: "kvm"}},
}

// addVirtual cannot be lazy, since templates ask whether virtual_subtype is there at all.
func addVirtual(grains *value.Map, host root) {
	v := detectVirtualization(host)
	grains.Set("virtual", value.String(v.kind))
	if v.subtype != "" {
		grains.Set("virtual_subtype", value.String(v.subtype))
	}
}

func detectVirtualization(host root) virtualization {
	if v, found := findSign(containerSigns, containerTraces(host)); found {
		return v
	}
	if v, found := findSign(firmwareSigns, host.read(dmi+"sys_vendor")+" "+host.read(dmi+"product_name")); found {
		return v
	}
	switch {
	case host.has("/proc/vz/version"):
		return virtualization{kind: "openvzhn"}
	case host.has("/proc/vz/veinfo"):
		return virtualization{kind: "openvzve"}
	case strings.Contains(host.read("/proc/xen/capabilities"), "control_d"):
		return virtualization{"xen", "Xen Dom0"}
	case host.read("/sys/hypervisor/type") == "xen":
		return virtualization{"xen", "Xen PV DomU"}
	}
	return virtualization{kind: "physical"}
}

// containerTraces returns the marks that container managers leave.
func containerTraces(host root) string {
	switch {
	case host.has("/.dockerenv"):
		return "docker"
	case host.has("/run/.containerenv"):
		return "podman"
	}
	_, manager, _ := strings.Cut("\x00"+host.read("/proc/1/environ"), "\x00container=")
	manager, _, _ = strings.Cut(manager, "\x00")
	return manager + host.read("/run/systemd/container", "/proc/1/cgroup")
}

func findSign(signs []sign, text string) (virtualization, bool) {
	for _, s := range signs {
		if strings.Contains(text, s.text) {
			return s.virtualization, true
		}
	}
	return virtualization{}, false
}
