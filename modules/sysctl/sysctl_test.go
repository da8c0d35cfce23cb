package sysctl_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/sysctl"
)

func TestFunctions(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{sysctl.Functions()}}, [][2]string{
			{`{{ salt.sysctl.assign('net/ipv4/ip_default_ttl', 70) }} {{ salt.sysctl.show()['net.ipv4.ip_default_ttl'] }}`, "{'net/ipv4/ip_default_ttl': '70'} 70"},
			{`{% for _ in 'ab' %}{{ salt.sysctl.persist('net.ipv4.ip_default_ttl', 71, '/etc/new/a.conf') }}. {% endfor %}`, "Updated. Already set. "},
			{`{{ salt.sysctl.get('net.ipv4.ip_default_ttl') }} {{ salt.sysctl.show('/etc/new/a.conf') }}`, "71 {'net.ipv4.ip_default_ttl': '71'}"},
			{`{{ salt.sysctl.get('net.nothing') }}`, "error: sysctl net.nothing does not exist"},
			{`{{ salt.sysctl.get('net/../../version') }}`, "error: is not the name of a kernel parameter"},
		})
	})
}
