#!/bin/sh
# A new daemon waits for its settings, so only one that runs already is started.
set -e
mkdir -p /etc/salt/@ROLE@.d
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload
  # The upgrade may be a job of this daemon, which waits for its jobs when it stops.
  systemctl --no-block try-restart brine-@ROLE@.service
fi
