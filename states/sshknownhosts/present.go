package sshknownhosts

import (
	"cmp"
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ssh"
	"brine/states"
	"brine/states/sshplan"
)

type presentArgs struct {
	hostArgs
	ssh.Server
}

func presentState() *states.Func {
	return states.Declare(function.Info{
		Name:    "ssh_known_hosts.present",
		Doc:     "Make sure that a server's key is known.\nWithout key or fingerprint, the keys that the server shows first are trusted; if it shows others later, the state fails.",
		Example: "git.example.com:\n  ssh_known_hosts.present:\n    - user: deploy\n    - fingerprint: SHA256:...",
	}, present)
}

func present(c *states.Context, a presentArgs) (*states.Change, error) {
	file, err := a.open(c)
	if err = cmp.Or(a.Check(a.Name), err); err != nil {
		return nil, err
	}
	if doubt := a.Doubt(); doubt != "" {
		c.Warn(doubt)
	}
	stored, err := a.HostKeys(file.Content, a.address())
	if err != nil {
		return nil, err
	}
	keys, known, err := a.compare(c, stored)
	if err != nil || known {
		return states.Unchanged("%s already exists in %s", a.Name, a.shown(file)), err
	}
	would := "Key for %s is set to be updated in %s"
	if stored == nil {
		would = "Key for %s is set to be added to %s"
	}
	effects, err := file.Effects(c, ssh.SetHostKeys(file.Content, a.address(), keys))
	return &states.Change{
		Comment: fmt.Sprintf(would, a.Name, a.shown(file)), Effects: effects,
		Apply: func() (states.Outcome, error) { return a.store(c, file, stored, keys) },
	}, err
}

func (a presentArgs) address() string { return ssh.Address(a.Name, a.Port) }

// compare asks the server only if that decides whether anything differs. Otherwise keys may be nil.
func (a presentArgs) compare(c *states.Context, stored []ssh.HostKey) (keys []ssh.HostKey, known bool, err error) {
	if known = a.Status(stored) == ssh.Exists; known && a.Pinned() || !known && a.Key == "" {
		return nil, known, nil
	}
	keys, err = a.Keys(c.Host, a.Name)
	if errors.Is(err, ssh.ErrNoHostKeys) {
		c.Warn(a.Name + " did not answer, so its stored keys were not compared with its present ones")
		return nil, true, nil
	}
	if known = ssh.ShareAKey(stored, keys); !known && !a.Pinned() && err == nil {
		return nil, false, fmt.Errorf("%s shows another key than the stored one, as an impostor would; if that is right, give fingerprint: %s", a.Name, keys[0].Fingerprint)
	}
	return keys, known, err
}

func (a presentArgs) store(c *states.Context, file sshplan.File, stored, keys []ssh.HostKey) (_ states.Outcome, err error) {
	if keys == nil {
		if keys, err = a.Keys(c.Host, a.Name); err != nil {
			return states.Outcome{}, err
		}
	}
	if err := file.Edit(c.Host, func(content string) string { return ssh.SetHostKeys(content, a.address(), keys) }); err != nil {
		return states.Outcome{}, err
	}
	proof := "fingerprint: " + keys[0].Fingerprint
	if a.Key != "" {
		proof = "key: " + a.Key
	}
	return states.Outcome{
		Comment: fmt.Sprintf("%s's key saved to %s (%s)", a.Name, a.shown(file), proof),
		Changes: value.MapOf("old", ssh.Describe(stored), "new", keys),
	}, nil
}
