#!/bin/sh
# Runs when Salt's packages have gone. The service names are made only now: rpm removes
# Salt last, and Salt's scripts would stop and disable whatever has those names.
set -e
for role in master minion; do
  ln -sf brine-$role.service /usr/lib/systemd/system/salt-$role.service
  # dpkg masks the service of a removed package.
  if [ "$1" = configure ]; then deb-systemd-helper unmask salt-$role.service; fi
  # rpm puts the edited settings of a removed package aside.
  if [ -f /etc/salt/$role.rpmsave ] && [ ! -e /etc/salt/$role ]; then cp -p /etc/salt/$role.rpmsave /etc/salt/$role; fi
done
if [ -d /run/systemd/system ]; then systemctl daemon-reload; fi
