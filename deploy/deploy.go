// Package deploy holds the files that install Brine. Those that a program installs by itself are embedded here.
package deploy

import _ "embed"

// MinionUnit is the minion's systemd unit.
//
//go:embed systemd/brine-minion.service
var MinionUnit string

// MinionScript starts the minion on a host without systemd.
//
//go:embed sysv/brine-minion
var MinionScript string
