#!/bin/sh
set -e
case $1 in remove | 0) ;; *) exit 0 ;; esac
# Salt's own units may be back already.
find /usr/lib/systemd/system -maxdepth 1 -name 'salt-*.service' -lname 'brine-*.service' -delete
if [ -d /run/systemd/system ]; then systemctl daemon-reload; fi
