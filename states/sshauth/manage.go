package sshauth

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ssh"
	"brine/states"
)

type manageArgs struct {
	keyArgs
	Lines []string `arg:"ssh_keys,required" doc:"The keys, each in base64 or as a whole line."`
}

func manageState() *states.Func {
	return states.Declare(function.Info{
		Name: "ssh_auth.manage", Doc: "Make sure that these public keys, and no others, let someone log in as a user.",
		Example: "lena's keys:\n  ssh_auth.manage:\n    - user: lena\n    - ssh_keys:\n      - ssh-ed25519 AAAAC3Nz... lena@laptop",
	}, manage)
}

func manage(c *states.Context, a manageArgs) (change *states.Change, err error) {
	var keys []ssh.AuthKey
	if a.Source != "" {
		if keys, _, err = a.keys(c); err != nil {
			return nil, err
		}
	}
	for _, line := range a.Lines {
		keys = append(keys, a.parse(line))
	}
	file, err := a.prepare(c, keys)
	if err != nil {
		return nil, err
	}
	wanted := ssh.Among(keys)
	unwanted := func(key string) bool { return !wanted(key) }
	_, removed := ssh.RemoveAuthKeys(file.Content, unwanted)
	_, statuses := ssh.SetAuthKeys(file.Content, keys)

	var pending, settled []string
	changes := value.NewMap(0)
	for _, key := range removed {
		pending = append(pending, key+" Key set for removal")
		changes.Set(key, value.String("Key removed"))
	}
	for _, key := range keys {
		if statuses[key.Key] == ssh.Exists {
			settled = append(settled, fmt.Sprintf("The authorized host key %s is already present for user %s", key.Key, a.User))
			continue
		}
		done, change := words(statuses[key.Key])
		pending = append(pending, fmt.Sprintf("Key %s for user %s is set to be %s", key.Key, a.User, done))
		changes.Set(key.Key, value.String(change))
	}
	if pending == nil {
		return states.Unchanged("%s", strings.Join(settled, "\n")), nil
	}
	return file.Change(c, strings.Join(append(pending, settled...), "\n"), func(content string) string {
		content, _ = ssh.RemoveAuthKeys(content, unwanted)
		content, _ = ssh.SetAuthKeys(content, keys)
		return content
	}, states.Outcome{Comment: strings.Join(settled, "\n"), Changes: changes})
}
