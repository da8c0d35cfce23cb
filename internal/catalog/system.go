package catalog

import (
	"brine/modules"
	"brine/modules/alternatives"
	"brine/modules/disk"
	"brine/modules/dns"
	"brine/modules/firewalld"
	"brine/modules/http"
	"brine/modules/iptables"
	"brine/modules/kmod"
	"brine/modules/locale"
	"brine/modules/mount"
	"brine/modules/network"
	"brine/modules/ps"
	"brine/modules/status"
	"brine/modules/sysctl"
	"brine/modules/system"
	"brine/modules/timezone"
	"brine/states"
	alternativesstates "brine/states/alternatives"
	firewalldstates "brine/states/firewalld"
	httpstates "brine/states/http"
	iptablesstates "brine/states/iptables"
	kmodstates "brine/states/kmod"
	localestates "brine/states/locale"
	mountstates "brine/states/mount"
	sysctlstates "brine/states/sysctl"
	timezonestates "brine/states/timezone"
)

func systemFunctions() [][]*modules.Func {
	return [][]*modules.Func{
		network.Functions(), http.Functions(), dns.Functions(), status.Functions(), disk.Functions(), ps.Functions(), system.Functions(),
		sysctl.Functions(), alternatives.Functions(), timezone.Functions(), locale.Functions(), kmod.Functions(), mount.Functions(), iptables.Functions(),
		firewalld.Functions,
	}
}

func systemStates() [][]*states.Func {
	return [][]*states.Func{
		sysctlstates.States(), alternativesstates.States(), timezonestates.States(), localestates.States(), kmodstates.States(), mountstates.States(),
		iptablesstates.States, firewalldstates.States, httpstates.States,
	}
}
