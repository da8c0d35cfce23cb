package sshauth

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ssh"
	"brine/states"
)

func presentState() *states.Func {
	return states.Declare(function.Info{
		Name: "ssh_auth.present", Doc: "Make sure that a public key lets someone log in as a user.",
		Example: "lena's keys:\n  ssh_auth.present:\n    - user: lena\n    - source: salt://keys/lena.pub",
	}, present)
}

func present(c *states.Context, a keyArgs) (*states.Change, error) {
	keys, label, err := a.keys(c)
	if err != nil {
		return nil, err
	}
	file, err := a.prepare(c, keys)
	if err != nil {
		return nil, err
	}
	_, statuses := ssh.SetAuthKeys(file.Content, keys)
	status := ssh.Overall(statuses)
	if status == ssh.Exists {
		return states.Unchanged("The authorized host key %s is already present for user %s", label, a.User), nil
	}
	done, change := words(status)
	would := fmt.Sprintf("Key %s for user %s is set to be %s", label, a.User, done)
	if a.Source != "" {
		would = ""
		for _, key := range keys {
			if status := statuses[key.Key]; status != ssh.Exists {
				would += fmt.Sprintf("Set to %s: %s\n", status, key.Key)
			}
		}
	}
	return file.Change(c, would, func(content string) string {
		content, _ = ssh.SetAuthKeys(content, keys)
		return content
	}, states.Outcome{
		Comment: fmt.Sprintf("The authorized host key %s for user %s was %s", label, a.User, done),
		Changes: value.MapOf(label, change),
	})
}

// words returns how comments and changes name what a key needs.
func words(status ssh.Status) (done, change string) {
	if status == ssh.Add {
		return "added", "New"
	}
	return "updated", "Updated"
}
