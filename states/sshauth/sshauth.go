// Package sshauth holds the states that keep users' authorized ssh keys. It may
// import states, states/user, states/fileplan, states/sshplan and modules.
package sshauth

import (
	"strings"

	"brine/modules/fetch"
	"brine/modules/ssh"
	"brine/states"
	"brine/states/fileplan"
	"brine/states/sshplan"
	"brine/states/user"
)

// States returns the ssh_auth states.
func States() []*states.Func { return []*states.Func{presentState(), absentState(), manageState()} }

type keyArgs struct {
	Name string `arg:"name,required" doc:"The public key in base64, or its whole line. With source or ssh_keys it is only a label."`
	User string `arg:"user,required" doc:"The user whom the key lets in."`
	ssh.KeyArgs
	Source string `arg:"source" doc:"The URL or path of a file of public keys."`
	ssh.AuthConfig
	ssh.Hashing
}

func (a keyArgs) open(c *states.Context, owner *user.Record) (sshplan.File, error) {
	file, err := ssh.UserFile(owner.User, a.Config)
	if err != nil {
		return sshplan.File{}, err
	}
	return sshplan.Open(c, file, owner)
}

// parse reads a key's whole line, or a bare key with perhaps a comment. The arguments give what it lacks.
func (a keyArgs) parse(text string) ssh.AuthKey {
	key, whole := ssh.ParseAuthKey(text)
	if !whole {
		key = ssh.AuthKey{Type: a.Type}
		key.Key, key.Comment, _ = strings.Cut(strings.TrimSpace(text), " ")
	}
	if key.Comment == "" {
		key.Comment = a.Comment
	}
	if key.Options == nil {
		key.Options = a.Options
	}
	return key
}

// keys returns the keys that the state is about, and what its result calls them.
func (a keyArgs) keys(c *states.Context) (keys []ssh.AuthKey, label string, err error) {
	if a.Source == "" {
		key := a.parse(a.Name)
		return []ssh.AuthKey{key}, key.Key, nil
	}
	source, err := fileplan.New(c).Source(fetch.Request{Args: fetch.Args{Source: fetch.Sources{{URL: a.Source}}, VerifySSL: true}, Fresh: true})
	if err != nil {
		return nil, "", err
	}
	content, err := source.Text()
	if err != nil {
		return nil, "", fileplan.MissingIfUnreachable(err)
	}
	keys, err = ssh.SourceKeys(content, source.URL, a.Options)
	return keys, a.Name, err
}

// prepare checks keys that are to be added, and reads the user's file.
func (a keyArgs) prepare(c *states.Context, keys []ssh.AuthKey) (file sshplan.File, err error) {
	for i, key := range keys {
		if keys[i], err = key.Checked(); err != nil {
			return file, err
		}
	}
	owner, err := user.Need(c, a.User)
	if err != nil {
		return file, err
	}
	return a.open(c, owner)
}
