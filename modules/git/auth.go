package git

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/account"
	"brine/internal/argv"
	"brine/internal/mirror"
	"brine/internal/process"
	"brine/modules/fetch"
	"brine/modules/handout"
)

// Auth is how git proves itself to a remote.
type Auth struct {
	Identity  []string `arg:"identity" doc:"Private ssh keys without a passphrase: paths or salt:// URLs."`
	HTTPSUser string   `arg:"https_user" doc:"The user at an https remote."`
	HTTPSPass string   `arg:"https_pass,secret" doc:"That user's password or token. It is not stored in the repository."`

	server string // the only one that is told them
}

// For returns a remote's URL without credentials, and a with those that the URL held.
func (a Auth) For(location string) (string, Auth, error) {
	if a.HTTPSUser+a.HTTPSPass != "" && !strings.HasPrefix(location, "https://") {
		return "", a, errors.New("Basic Auth only supported for HTTPS")
	}
	if !fetch.IsRemote(location) {
		return location, a, argv.CheckOperands(location)
	}
	parsed, err := url.Parse(location)
	if err != nil {
		return "", a, fmt.Errorf("'%s' is not a valid URL; write special characters in its password as %%XX", fetch.Redact(location))
	}
	password, _ := parsed.User.Password()
	a.HTTPSUser, a.HTTPSPass = cmp.Or(a.HTTPSUser, parsed.User.Username()), cmp.Or(a.HTTPSPass, password)
	if strings.ContainsAny(a.HTTPSUser+a.HTTPSPass, "\r\n") {
		return "", a, errors.New("https_user and https_pass must be one line each")
	}
	a.server = parsed.Scheme + "://" + parsed.Host
	return credentialsSyntax().ReplaceAllString(location, "$1"), a, nil
}

// Contact runs a command that talks to a remote, and must succeed.
func (r Repo) Contact(args ...string) (result process.Result, err error) {
	var options, env argv.List
	if a := r.Auth; a.server != "" && a.HTTPSUser+a.HTTPSPass != "" {
		options, env = mirror.Login(a.server, a.HTTPSUser, a.HTTPSPass)
	}
	keys, copies, err := r.keys()
	if err != nil {
		return result, err
	}
	err = handout.With(r.Host, r.User, copies, func(folder string) error {
		ssh := argv.List{"ssh", "-oBatchMode=yes", "-oStrictHostKeyChecking=accept-new"}
		for _, key := range keys {
			if !filepath.IsAbs(key) {
				key = filepath.Join(folder, key)
			}
			ssh.Add("-i", key)
		}
		env.AddIf(len(keys) > 0, "GIT_SSH_COMMAND="+shellquote.Join(ssh...))
		result, err = r.run(options, env, args)
		return err
	})
	return result, err
}

// keys returns each identity's absolute path, or else its name among the copies.
func (r Repo) keys() (keys []string, copies map[string]string, err error) {
	copies = map[string]string{}
	for i, identity := range r.Auth.Identity {
		key := strconv.Itoa(i)
		if strings.HasPrefix(identity, "salt://") {
			var file *fetch.File
			if file, err = fetch.Get(r.Host, identity); err == nil {
				copies[key], err = file.Text()
			}
		} else {
			key, err = r.keyPath(identity)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("identity '%s' cannot be used: %w", identity, err)
		}
		keys = append(keys, key)
	}
	return keys, copies, nil
}

func (r Repo) keyPath(identity string) (string, error) {
	if inHome, found := strings.CutPrefix(identity, "~"); found {
		name, below, _ := strings.Cut(inHome, "/")
		user, err := account.FindUser(cmp.Or(name, r.User, strconv.Itoa(os.Geteuid())))
		if err != nil {
			return "", err
		}
		identity = filepath.Join(user.Home, below)
	}
	if !filepath.IsAbs(identity) {
		return "", errors.New("it is not an absolute path")
	}
	_, err := os.Stat(identity)
	return identity, err
}
