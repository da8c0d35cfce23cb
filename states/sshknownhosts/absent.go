package sshknownhosts

import (
	"cmp"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ssh"
	"brine/states"
	"brine/states/user"
)

func absentState() *states.Func {
	return states.Declare(function.Info{
		Name: "ssh_known_hosts.absent", Doc: "Make sure that no key of a server is known.\nFor a port other than 22, the name is [HOST]:PORT.",
		Example: "old.example.com:\n  ssh_known_hosts.absent:\n    - user: deploy",
	}, absent)
}

func absent(c *states.Context, a hostArgs) (*states.Change, error) {
	gone := states.Unchanged("Host is already absent")
	if owner, err := user.Find(c, a.User); a.User != "" && owner == nil {
		return gone, err
	}
	file, openErr := a.open(c)
	stored, err := ssh.Hashing{}.HostKeys(file.Content, a.Name)
	if err = cmp.Or(openErr, err); err != nil || stored == nil {
		return gone, err
	}
	return file.Change(c, fmt.Sprintf("Key for %s is set to be removed from %s", a.Name, a.shown(file)),
		func(content string) string { return ssh.RemoveHost(content, a.Name) },
		states.Outcome{Comment: file.Path + " updated.", Changes: value.MapOf("old", stored, "new", nil)})
}
