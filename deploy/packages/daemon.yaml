# Continues common.yaml. Nothing below /etc/salt belongs to a package, so none upgrades
# or removes a setting or a key, and Salt's packages can stay installed beside these.
  - {src: "${ARCH}/@ROLE@", dst: /usr/bin/brine-@ROLE@, expand: true}
  - {src: checkout/deploy/systemd/brine-@ROLE@.service, dst: /usr/lib/systemd/system/}
  - {src: checkout/deploy/config/@ROLE@, dst: /usr/share/brine/}
  - {src: logrotate, dst: /etc/logrotate.d/brine-@ROLE@, type: config|noreplace}
description: Remote execution and configuration management (the @ROLE@)
recommends: [logrotate]
scripts:
  postinstall: daemon-installed.sh
  preremove: daemon-removing.sh
  postremove: daemon-removed.sh
