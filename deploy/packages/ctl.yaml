# Continues common.yaml.
  - {src: "${ARCH}/ctl", dst: /usr/bin/brine, expand: true}
  - {dst: /usr/lib/brine, type: dir}
  - {src: "for-ssh/*", dst: /usr/lib/brine/}
description: Remote execution and configuration management (the operator's command)
