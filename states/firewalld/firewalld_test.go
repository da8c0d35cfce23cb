package firewalld_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestAgainstTheDaemon(t *testing.T) {
	testhost.Need(t, "firewalld", "dbus-daemon")
	testhost.Run(t, func(t *testing.T) {
		afterStart := statetest.Case{SLS: "start: {cmd.run: [name: 'true']}\npublic: firewalld.present"}
		if r := statetest.DryRun(t, afterStart).Of(t, "public"); !r.Unknown() {
			t.Errorf("before the daemon starts: %s", r)
		}
		testhost.Shell(t, `
			exec >/dev/null 2>&1; mkdir -p /run/dbus; dbus-daemon --system --nopidfile; firewalld --nopid
			for try in $(seq 120); do firewall-cmd --state && break; sleep 0.5; done`)
		statetest.Check(t, statetest.Case{
			SLS: `
app: {firewalld.service: [ports: [8080/tcp]]}
public: {firewalld.present: [services: [app, ssh], prune_services: True]}
edge:
  firewalld.present:
    - default: True
    - masquerade: True
    - port_fwd: ['80:8080:tcp']
    - rich_rules: ["rule family=ipv4 source address='192.0.2.0/24' accept"]`,
			Folders: []string{"/etc/firewalld"},
			Verify: func(t *testing.T) {
				testhost.Expect(t, "firewall-cmd --zone=public --list-services; firewall-cmd --list-all | grep -E 'edge|masq|=' | tr -d '\t'",
					"app ssh\nedge\n  masquerade: yes\nport=80:proto=tcp:toport=8080:toaddr=\n"+`rule family="ipv4" source address="192.0.2.0/24" accept`)
			},
		})
		if r := statetest.Apply(t, statetest.Case{SLS: "public: {firewalld.present: [services: [nosuch]]}"})[0]; !r.Failed || r.Changed() {
			t.Errorf("an unknown service: %s", r)
		}
	})
}
