//go:build !race

package install_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules/service/servicetest"
)

// standIn lays out the files of a package in the place of Salt's minion. The scripts below
// do on its removal what the two systems' packaging tools do for any service.
const standIn = `
mkdir -p /tmp/salt/etc/salt /tmp/salt/usr/bin /tmp/salt/usr/lib/systemd/system
cd /tmp/salt
touch etc/salt/minion usr/bin/salt-call
printf '[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=multi-user.target\n' >usr/lib/systemd/system/salt-minion.service
`

func TestSaltNamesReplaceSalt(t *testing.T) {
	for builder, script := range map[string]struct{ beside, instead string }{
		"dpkg-deb": {`
mkdir DEBIAN
printf 'Package: salt-minion\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n' >DEBIAN/control
echo /etc/salt/minion >DEBIAN/conffiles
printf '#!/bin/sh\ndeb-systemd-helper mask salt-minion.service\n' | install /dev/stdin DEBIAN/postrm
dpkg-deb --build . /tmp/salt.deb
rm -rf /var/lib/apt/lists/*
apt-get install -y /tmp/salt.deb "$BRINE_TEST_BIN"/1/brine-minion_*`, `apt-get install -y "$BRINE_TEST_BIN"/1/brine-salt_*`},
		"rpmbuild": {`
printf '%s\n' 'Name: salt-minion' 'Version: 1' 'Release: 1' 'Summary: none' 'License: none' 'BuildArch: noarch' %description \
  %install 'cp -r /tmp/salt/. %{buildroot}' %preun 'systemctl disable --now salt-minion' \
  %files '%config(noreplace) /etc/salt/minion' /usr/bin/salt-call /usr/lib/systemd/system/salt-minion.service >/tmp/spec
rpmbuild -bb --define '_rpmdir /tmp' /tmp/spec
rpm -i --nodeps /tmp/noarch/*.rpm "$BRINE_TEST_BIN"/1/brine-minion-*`, dnf + `install --allowerasing "$BRINE_TEST_BIN"/1/brine-salt-*`},
	} {
		t.Run(builder, func(t *testing.T) {
			needPackages(t, builder, "apt-get", "dnf")
			servicetest.UnderSystemd(t, func(t *testing.T) {
				testhost.Shell(t, standIn+script.beside)
				testhost.Shell(t, "echo 'id: web1' >/etc/salt/minion; systemctl enable --now salt-minion; systemctl enable --now brine-minion")
				testhost.Expect(t, "systemctl is-active salt-minion brine-minion", "inactive\nactive")

				testhost.Shell(t, script.instead)
				testhost.Expect(t, "salt-call --local --out=txt grains.get id", "local: web1")
				testhost.Expect(t, "systemctl is-enabled brine-minion; systemctl restart salt-minion; systemctl show --value -p Id salt-minion", "enabled\nbrine-minion.service")
			})
		})
	}
}
