// Package sshknownhosts holds the states that keep servers' keys in known_hosts
// files. It may import states, states/user, states/sshplan and modules.
package sshknownhosts

import (
	"cmp"

	"brine/internal/account"
	"brine/modules/ssh"
	"brine/states"
	"brine/states/sshplan"
	"brine/states/user"
)

// States returns the ssh_known_hosts states.
func States() []*states.Func { return []*states.Func{presentState(), absentState()} }

type hostArgs struct {
	Name string `arg:"name,required" doc:"The server's name or address."`
	ssh.KnownBy
	ssh.KnownIn
}

func (a hostArgs) open(c *states.Context) (_ sshplan.File, err error) {
	var owner *user.Record
	var ownerAccount *account.User
	if a.User != "" {
		if owner, err = user.Need(c, a.User); err != nil {
			return sshplan.File{}, err
		}
		ownerAccount = &owner.User
	}
	file, err := ssh.KnownHostsFile(ownerAccount, a.Config)
	if err != nil {
		return sshplan.File{}, err
	}
	return sshplan.Open(c, file, owner)
}

// shown is the file as comments name it.
func (a hostArgs) shown(file sshplan.File) string {
	if a.User == "" {
		return file.Path
	}
	return cmp.Or(a.Config, ".ssh/known_hosts")
}
