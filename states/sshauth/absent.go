package sshauth

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ssh"
	"brine/states"
	"brine/states/user"
)

func absentState() *states.Func {
	return states.Declare(function.Info{
		Name:    "ssh_auth.absent",
		Doc:     "Make sure that a public key lets nobody log in as a user.\nIt takes the arguments of ssh_auth.present, and removes the key whatever its options and comment.",
		Example: "AAAAC3Nz...:\n  ssh_auth.absent:\n    - user: lena",
	}, absent)
}

func absent(c *states.Context, a keyArgs) (*states.Change, error) {
	keys, label, err := a.keys(c)
	if err != nil {
		return nil, err
	}
	owner, err := user.Find(c, a.User)
	if err != nil || owner == nil {
		return states.Unchanged("Key not present"), err
	}
	file, err := a.open(c, owner)
	_, removed := ssh.RemoveAuthKeys(file.Content, ssh.Among(keys))
	if err != nil || removed == nil {
		return states.Unchanged("Key not present"), err
	}
	would := fmt.Sprintf("Key %s for user %s is set for removal", label, a.User)
	if a.Source != "" {
		would = "Set to remove: " + strings.Join(removed, "\nSet to remove: ") + "\n"
	}
	return file.Change(c, would, func(content string) string {
		content, _ = ssh.RemoveAuthKeys(content, ssh.Among(keys))
		return content
	}, states.Outcome{Comment: "Key removed", Changes: value.MapOf(label, "Removed")})
}
