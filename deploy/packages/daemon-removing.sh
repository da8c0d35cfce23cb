#!/bin/sh
set -e
# For a removal, as against an upgrade, dpkg says "remove" and rpm 0.
case $1 in remove | 0) ;; *) exit 0 ;; esac
if command -v systemctl >/dev/null; then systemctl --no-reload --quiet disable brine-@ROLE@.service; fi
if [ -d /run/systemd/system ]; then systemctl --no-block stop brine-@ROLE@.service; fi
