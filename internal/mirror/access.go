package mirror

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/atomicfile"
	"brine/internal/process"
)

// URL is where a repository is. It prints without credentials.
type URL struct{ plain, user, password string }

// ParseURL reads whatever git takes for a repository. Its errors do not quote the text.
func ParseURL(text string) (URL, error) {
	if text == "" || strings.HasPrefix(text, "-") {
		return URL{}, errors.New("expected the URL or the path of a git repository")
	}
	if !strings.Contains(text, "://") || strings.HasPrefix(text, "file://") || !strings.Contains(text, "@") {
		return URL{plain: text}, nil
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return URL{}, errors.New("the URL is not valid; give a user and a password as options, in place of before the @")
	}
	password, hasPassword := parsed.User.Password()
	if !isHTTP(text) {
		if hasPassword {
			return URL{}, errors.New("only an http or https URL may hold a password")
		}
		return URL{plain: text}, nil
	}
	user := parsed.User.Username()
	parsed.User = nil
	return URL{parsed.String(), user, password}, nil
}

func (u URL) String() string { return u.plain }

func isHTTP(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), "://")
	return scheme == "http" || scheme == "https"
}

// Access is how to be let into a repository.
type Access struct {
	User, Password      string // for HTTP
	KeyFile, Passphrase string // for SSH
	SkipVerify          bool   // take any TLS certificate
}

// For returns the part of a that applies to u, with the credentials that u held. A password
// that was given apart from the URL goes over plain HTTP only with insecure.
func (a Access) For(u URL, insecure bool) (Access, error) {
	if !isHTTP(u.plain) {
		return Access{KeyFile: a.KeyFile, Passphrase: a.Passphrase}, nil
	}
	access := Access{User: cmp.Or(u.user, a.User), Password: cmp.Or(u.password, a.Password), SkipVerify: a.SkipVerify}
	switch {
	case strings.ContainsAny(access.User+access.Password, "\r\n\x00"):
		return Access{}, errors.New("a user or a password cannot hold a line break")
	case access.User == "" && access.Password != "":
		return Access{}, errors.New("a password needs a user")
	case access.Password != u.password && !insecure && strings.HasPrefix(strings.ToLower(u.plain), "http:"):
		return Access{}, errors.New("the password would be sent unencrypted; use https, or set insecure_auth")
	}
	return access, nil
}

// Secrets returns what no log may show. A user without a password is a token.
func (a Access) Secrets() (secrets []string) {
	for _, text := range []string{cmp.Or(a.Password, a.User), a.Passphrase} {
		if text != "" {
			secrets = append(secrets, text)
		}
	}
	return secrets
}

// withoutSecrets masks what git passes on from a server, which may repeat a credential.
func (a Access) withoutSecrets(err error) error {
	if failed, ok := errors.AsType[*process.ExitError](err); ok {
		for _, secret := range a.Secrets() {
			failed.Stderr = strings.ReplaceAll(failed.Stderr, secret, "***")
		}
	}
	return err
}

// Credentials reach git and ssh through the environment, which other users cannot read.
const (
	credentialHelper = `!answer() { printf '%s\n' "username=$BRINE_GIT_USER" "password=$BRINE_GIT_PASSWORD"; }; answer`
	askPassphrase    = "#!/bin/sh\nprintf '%s\\n' \"$BRINE_GIT_PASSPHRASE\"\n"
)

// Login returns git's options and environment that give a password to one server, and to none that it redirects to.
func Login(server, user, password string) (options, env []string) {
	if password != "" {
		options = []string{"-c", "credential.helper="} // the host's own helpers would store it
	}
	return append(options, "-c", "credential."+server+".helper="+credentialHelper), []string{"BRINE_GIT_USER=" + user, "BRINE_GIT_PASSWORD=" + password}
}

// arrange returns git's options and environment for a fetch into dir.
func (a Access) arrange(dir, address string) (options, env []string, err error) {
	// A server that sends nothing for half a minute has hung.
	options = []string{"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=30"}
	if a.SkipVerify {
		env = append(env, "GIT_SSL_NO_VERIFY=1")
	}
	if a.User != "" {
		scheme, rest, _ := strings.Cut(address, "://")
		host, _, _ := strings.Cut(rest, "/")
		login, variables := Login(scheme+"://"+host, a.User, a.Password)
		options, env = append(options, login...), append(env, variables...)
	}
	if a.KeyFile == "" {
		return options, env, nil
	}
	ssh := []string{"ssh", "-i", a.KeyFile, "-o", "IdentitiesOnly=yes", "-o", "PreferredAuthentications=publickey",
		"-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=10"}
	if a.Passphrase == "" {
		ssh = append(ssh, "-o", "BatchMode=yes")
	} else {
		// Asked whether to trust an unknown host, the script would answer with the passphrase for ever.
		ssh = append(ssh, "-o", "StrictHostKeyChecking=yes", "-o", "NumberOfPasswordPrompts=1")
		script := filepath.Join(dir, "ask-passphrase")
		env = append(env, "SSH_ASKPASS="+script, "SSH_ASKPASS_REQUIRE=force", "BRINE_GIT_PASSPHRASE="+a.Passphrase)
		err = atomicfile.Write(script, []byte(askPassphrase), 0o700)
	}
	return options, append(env, "GIT_SSH_COMMAND="+shellquote.Join(ssh...)), err
}
