# Continues common.yaml. A name whose program is not installed is a command that is not found.
  - {type: symlink, src: brine, dst: /usr/bin/salt}
  - {type: symlink, src: brine, dst: /usr/bin/salt-cp}
  - {type: symlink, src: brine, dst: /usr/bin/salt-key}
  - {type: symlink, src: brine, dst: /usr/bin/salt-run}
  - {type: symlink, src: brine, dst: /usr/bin/salt-ssh}
  - {type: symlink, src: brine-master, dst: /usr/bin/salt-master}
  - {type: symlink, src: brine-minion, dst: /usr/bin/salt-minion}
  - {type: symlink, src: brine-minion, dst: /usr/bin/salt-call}
description: Salt's command and service names for Brine
conflicts: [salt, salt-common, salt-master, salt-minion, salt-ssh]
overrides:
  deb:
    depends: [brine-minion | brine, init-system-helpers]
    scripts: {postinstall: salt-installed.sh, postremove: salt-removed.sh}
  rpm:
    depends: [(brine-minion or brine)]
    scripts: {postremove: salt-removed.sh}
rpm:
  scripts: {posttrans: salt-installed.sh}
