version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # Imports point one way; docs/architecture.md has the layers. Tests may import anything.
    depguard:
      rules:
        below-programs:
          files:
            - "${base-path}/internal/catalog/**"
            - "${base-path}/internal/highstate/**"
            - "${base-path}/states/**"
            - "${base-path}/modules/**"
            - "${base-path}/pillar/**"
            - "${base-path}/grains/**"
            - "${base-path}/targeting/**"
            - "${base-path}/pubsub/**"
            - "${base-path}/keys/**"
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/fileserver/**"
            - "${base-path}/internal/mirror/**"
            - "${base-path}/internal/config/**"
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/internal/master, desc: a higher layer}
            - {pkg: brine/internal/minion, desc: a higher layer}
            - {pkg: brine/internal/ctl, desc: a higher layer}
            - {pkg: brine/internal/demo, desc: a higher layer}
            - {pkg: brine/internal/agentless, desc: a higher layer}
        below-catalog:
          files:
            - "${base-path}/internal/highstate/**"
            - "${base-path}/states/**"
            - "${base-path}/modules/**"
            - "${base-path}/pillar/**"
            - "${base-path}/grains/**"
            - "${base-path}/targeting/**"
            - "${base-path}/pubsub/**"
            - "${base-path}/keys/**"
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/fileserver/**"
            - "${base-path}/internal/mirror/**"
            - "${base-path}/internal/config/**"
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/internal/catalog, desc: a higher layer}
        below-engine:
          files:
            - "${base-path}/states/**"
            - "${base-path}/modules/**"
            - "${base-path}/pillar/**"
            - "${base-path}/grains/**"
            - "${base-path}/targeting/**"
            - "${base-path}/pubsub/**"
            - "${base-path}/keys/**"
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/fileserver/**"
            - "${base-path}/internal/mirror/**"
            - "${base-path}/internal/config/**"
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/internal/highstate, desc: a higher layer}
        below-states:
          files:
            - "${base-path}/modules/**"
            - "${base-path}/pillar/**"
            - "${base-path}/grains/**"
            - "${base-path}/targeting/**"
            - "${base-path}/pubsub/**"
            - "${base-path}/keys/**"
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/fileserver/**"
            - "${base-path}/internal/mirror/**"
            - "${base-path}/internal/config/**"
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/states, desc: a higher layer}
        below-functions:
          files:
            - "${base-path}/pillar/**"
            - "${base-path}/grains/**"
            - "${base-path}/targeting/**"
            - "${base-path}/pubsub/**"
            - "${base-path}/keys/**"
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/fileserver/**"
            - "${base-path}/internal/mirror/**"
            - "${base-path}/internal/config/**"
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/modules, desc: a higher layer}
        below-fleet:
          files:
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/fileserver/**"
            - "${base-path}/internal/mirror/**"
            - "${base-path}/internal/config/**"
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/pillar, desc: a higher layer}
            - {pkg: brine/grains, desc: a higher layer}
            - {pkg: brine/targeting, desc: a higher layer}
            - {pkg: brine/pubsub, desc: a higher layer}
            - {pkg: brine/keys, desc: a higher layer}
        below-rendering:
          files:
            - "${base-path}/internal/jinja/**"
            - "${base-path}/internal/yaml/**"
            - "${base-path}/internal/json/**"
            - "${base-path}/internal/layout/**"
            - "${base-path}/internal/pattern/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/internal/render, desc: a higher layer}
            - {pkg: brine/internal/fileserver, desc: a higher layer}
            - {pkg: brine/internal/config, desc: a higher layer}
        below-languages:
          files:
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/function/**"
            - "${base-path}/internal/source/**"
            - "!$test"
            - "!**/{statetest,tooltest,pkgtest}/**"
          deny:
            - {pkg: brine/internal/jinja, desc: a higher layer}
            - {pkg: brine/internal/yaml, desc: a higher layer}
            - {pkg: brine/internal/json, desc: a higher layer}
            - {pkg: brine/internal/pattern, desc: a higher layer}
    staticcheck:
      # Salt's messages, which scripts match, are capitalised sentences.
      checks: [all, -ST1005, -ST1000, -ST1020, -ST1021, -ST1022]
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
