package sysctl_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `printf '; net.ipv4.ip_default_ttl = 1\r\nnet.ipv4.ip_default_ttl=77\r\nnet.ipv4.ip_default_ttl=10' >/etc/sysctl.conf`)
		statetest.Check(t, statetest.Case{
			SLS: `
net.ipv4.ip_default_ttl: {sysctl.present: [value: 77]}
once-more: {sysctl.present: [name: net.ipv4.ip_default_ttl, value: 77]}
net.ipv4.ip_local_port_range: {sysctl.present: [value: 20000 40000, config: /etc/new/ports.conf]}
`,
			Folders: []string{"/etc/sysctl.conf", "/etc/new", "/proc/sys/net/ipv4/ip_default_ttl"},
			Verify: func(t *testing.T) {
				testhost.Expect(t, "cd /proc/sys/net/ipv4; cat ip_default_ttl ip_local_port_range; tail -1 /etc/new/ports.conf; cat /etc/sysctl.conf",
					"77\n20000\t40000\nnet.ipv4.ip_local_port_range = 20000 40000\n"+
						"; net.ipv4.ip_default_ttl = 1\r\nnet.ipv4.ip_default_ttl=77\r\nnet.ipv4.ip_default_ttl = 77")
			},
			Drift: func(t *testing.T) { testhost.Shell(t, "echo 64 >/proc/sys/net/ipv4/ip_default_ttl; rm -r /etc/new") },
		})
	})
}

func TestARefusedValueIsNotRecorded(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		if r := statetest.Apply(t, statetest.Case{SLS: "net.ipv4.ip_default_ttl: {sysctl.present: [value: 999, config: /etc/ttl]}"})[0]; !r.Failed || r.Changed() {
			t.Error(r)
		}
		testhost.Shell(t, "test ! -e /etc/ttl")
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		`net.nothing: {sysctl.present: [value: 1]}`:                      "sysctl net.nothing does not exist",
		`net.ipv4.ip_default_ttl: {sysctl.present: [value: "1\nb = 2"]}`: "must be one line",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: state})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
