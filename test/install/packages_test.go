//go:build !race

package install_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/internal/version"
	"brine/modules/service/servicetest"
)

// A manager installs release 1. Its upgrade is the words of a job that installs release 2, and takes a while after that.
type manager struct{ program, install, upgrade, remove string }

const (
	allPackages = " brine brine-master brine-minion brine-salt"
	dnf         = "dnf -y --releasever=1 --disablerepo=* "
)

var managers = []manager{{
	program: "apt-get",
	install: `apt-get install -y "$BRINE_TEST_BIN"/1/*.deb; echo 'post-invoke=sleep 3' >/etc/dpkg/dpkg.cfg.d/slow`,
	upgrade: `pkg.install reinstall=True sources="[$(cd "$BRINE_TEST_BIN"/2; for f in *.deb; do echo "{${f%%_*}: $PWD/$f},"; done | xargs)]"`,
	remove:  "rm /etc/dpkg/dpkg.cfg.d/slow; apt-get purge -y" + allPackages,
}, {
	program: "dnf",
	install: dnf + `install "$BRINE_TEST_BIN"/1/*.rpm`,
	upgrade: `state.single cmd.run "` + dnf + `upgrade $BRINE_TEST_BIN/2/*.rpm"`,
	remove:  dnf + "remove" + allPackages,
}}

const keysAndSettings = "find /etc/salt -type f | sort | xargs sha256sum"

func TestPackagesUnderSystemd(t *testing.T) {
	for _, m := range managers {
		t.Run(m.program, func(t *testing.T) {
			needPackages(t, m.program, "logrotate")
			servicetest.UnderSystemd(t, func(t *testing.T) {
				leaveCheckout(t)
				testhost.Shell(t, "rm -rf /var/lib/apt/lists/*; "+m.install)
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
	t.Setenv("OLD", testhost.Shell(t, "pgrep -d '|' '^brine-'"))
	t.Setenv("JOB", testhost.Shell(t, "brine --async web1 "+m.upgrade+" | grep -oE '[0-9]{20}'"))
	succeeds(t, `brine run jobs.lookup_jid "$JOB" | grep web1`)
	prints(t, `brine run jobs.lookup_jid "$JOB"`, version.Brine+"-2")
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

func TestTheOperatorsPackageAloneRunsJobsOverSSH(t *testing.T) {
	needPackages(t, "dpkg", "ssh", "/usr/sbin/sshd")
	testhost.Run(t, func(t *testing.T) {
		leaveCheckout(t)
		testhost.Shell(t, `
dpkg -i "$BRINE_TEST_BIN"/1/brine_*.deb
mkdir -p /run/sshd /etc/salt
ssh-keygen -q -t ed25519 -N '' -f /run/key
/usr/sbin/sshd -f /dev/null -h /run/key -o AuthorizedKeysFile=/run/key.pub -o UsePAM=yes
echo 'web1: {host: 127.0.0.1, priv: /run/key}' >/etc/salt/roster`)
		succeeds(t, "brine ssh -i web1 test.ping")
	})
}
