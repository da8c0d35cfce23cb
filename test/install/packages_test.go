//go:build !race

package install_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules/service/servicetest"
)

// A manager installs packages. Its scripts find the release to install in $RELEASE.
type manager struct{ program, install, remove string }

const allPackages = " brine brine-master brine-minion brine-salt"

var managers = []manager{
	{"apt-get", `apt-get -o Dir::State::Lists=/tmp/lists install -y "$BRINE_TEST_BIN/$RELEASE"/*.deb`, "apt-get purge -y" + allPackages},
	// On a Debian host, no rpm provides the shell that the packages' scripts need.
	{"rpm", `rpm -U --nodeps "$BRINE_TEST_BIN/$RELEASE"/*.rpm`, "rpm -e" + allPackages},
}

const keysAndSettings = "find /etc/salt -type f | sort | xargs sha256sum"

func TestPackagesUnderSystemd(t *testing.T) {
	for _, m := range managers {
		t.Run(m.program, func(t *testing.T) {
			needPackages(t, m.program, "logrotate")
			servicetest.UnderSystemd(t, func(t *testing.T) {
				leaveCheckout(t)
				testhost.Shell(t, "mkdir -p /tmp/lists/partial; RELEASE=1; "+m.install)
				testhost.Expect(t, "systemctl is-active brine-master brine-minion || true", "inactive\ninactive")
				prints(t, "brine demo", "$ brine '*' test.ping")
				startFleet(t)
				saltNamesWork(t)
				logsFollowARotation(t)

				before := testhost.Shell(t, keysAndSettings)
				upgradeByAJob(t, m)
				testhost.Expect(t, keysAndSettings, before)

				testhost.Shell(t, m.remove)
				succeeds(t, "! pgrep '^brine-'")
				testhost.Expect(t, keysAndSettings, before)
				testhost.Expect(t, `find /usr/bin /usr/lib/systemd /etc/systemd /etc/logrotate.d -name 'brine*' -o -lname '*brine*'`, "")
			})
		})
	}
}

func startFleet(t *testing.T) {
	testhost.Shell(t, `
useradd --system brine-test
printf 'user: brine-test\nlog_level: info\n' >/etc/salt/master.d/site.conf
printf 'id: web1\nlog_level: info\n' >/etc/salt/minion.d/site.conf
mkdir -p /srv/salt
printf '/etc/greeting: {file.managed: [contents: hello]}' >/srv/salt/greeting.sls
systemctl enable --now brine-master brine-minion`)
	succeeds(t, "grep 'brine key -a web1' /var/log/salt/minion")
	testhost.Shell(t, "brine key -y -a web1")
	succeeds(t, "brine web1 state.apply greeting")
	testhost.Expect(t, "cat /etc/greeting", "hello")
}

func saltNamesWork(t *testing.T) {
	testhost.Expect(t, "systemctl restart salt-minion; systemctl is-active salt-master salt-minion", "active\nactive")
	succeeds(t, "salt web1 test.ping")
	prints(t, "salt-key -L", "web1")
	testhost.Expect(t, "systemctl -q disable salt-minion; systemctl is-enabled brine-minion || true", "disabled")
	testhost.Shell(t, "salt-call --local state.single service.running salt-minion enable=True")
	testhost.Expect(t, "systemctl is-enabled brine-minion", "enabled")
}

func logsFollowARotation(t *testing.T) {
	// Salt's packages leave such a file.
	testhost.Shell(t, `
printf '/var/log/salt/master {\n}\n' >/tmp/salt
logrotate --force --state /tmp/rotated /etc/logrotate.d/brine-* /tmp/salt
test -s /var/log/salt/master.1.gz -a -s /var/log/salt/minion.1.gz
brine web1 log.warning 'after the rotation'
grep 'after the rotation' /var/log/salt/minion
systemctl restart brine-minion`)
	succeeds(t, "grep web1 /var/log/salt/master && brine web1 test.ping")
}

// upgradeByAJob has the minion upgrade itself and its master, whose restarts must not lose the job's result.
func upgradeByAJob(t *testing.T, m manager) {
	t.Setenv("UPGRADE", m.install)
	t.Setenv("OLD", testhost.Shell(t, "pgrep -d '|' '^brine-'"))
	t.Setenv("JOB", testhost.Shell(t, `
brine --async web1 cmd.retcode "$UPGRADE" python_shell=True env="{RELEASE: 2, BRINE_TEST_BIN: $BRINE_TEST_BIN}" | grep -oE '[0-9]{20}'`))
	succeeds(t, `brine run --out=txt jobs.lookup_jid "$JOB" | grep web1`)
	testhost.Expect(t, `brine run --out=txt jobs.lookup_jid "$JOB"`, "web1: 0")
	succeeds(t, `! pgrep '^brine-' | grep -xE "$OLD" && salt web1 test.ping`)
	testhost.Expect(t, "systemctl is-enabled brine-master brine-minion; systemctl is-active salt-minion", "enabled\nenabled\nactive")
}

func TestTarballUnderSystemd(t *testing.T) {
	needPackages(t)
	servicetest.UnderSystemd(t, func(t *testing.T) {
		leaveCheckout(t)
		testhost.Shell(t, `
cd "$BRINE_TEST_BIN/1"
sha256sum --check SHA256SUMS
tar -C /usr/local --strip-components=1 --no-overwrite-dir -xzf brine-*.tar.gz
mkdir -p /etc/salt/master.d /etc/salt/minion.d`)
		startFleet(t)
	})
}
