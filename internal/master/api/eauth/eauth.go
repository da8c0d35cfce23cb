// Package eauth finds out who a user of the API is: by a password in the
// htpasswd file that external_auth names, or by a token. Package acl says what
// that user may do. It may import config, keys, modules/shadow and the packages below them.
package eauth

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"brine/internal/config"
	"brine/internal/source"
	"brine/internal/value"
	"brine/keys"
)

// Backend is the one back end of external_auth that Brine has.
const Backend = "file"

// Denial is the error of a user who is not let in. Any other error is the master's own fault.
type Denial string

func (d Denial) Error() string { return string(d) }

// The denials. None tells a stranger whether a user exists.
const (
	ErrPassword Denial = "Could not authenticate using provided credentials"
	ErrToken    Denial = "the token is wrong, has expired or was withdrawn; log in again"
	ErrTooMany  Denial = "too many logins have failed; wait a minute"
)

// Authority checks passwords, and issues and checks tokens.
type Authority struct {
	file     passwordFile
	sealer   *keys.Sealer
	logouts  logouts
	lifetime time.Duration
	override value.Value // token_expire_user_override
	failures failures
	hashing  chan struct{} // leaves processors for the fleet, whatever strangers send
}

// New reads a master's settings. It returns nil if external_auth is not set.
func New(c *config.Config, sealer *keys.Sealer) (*Authority, error) {
	backends := c.Map("external_auth")
	if backends.Len() == 0 {
		return nil, nil
	}
	a := &Authority{sealer: sealer, logouts: logouts(c.DataPath("logouts")), lifetime: c.Seconds("token_expire"), hashing: make(chan struct{}, 2)}
	a.override, _ = c.Get("token_expire_user_override")
	for name, options := range backends.All() {
		var err error
		if a.file, err = readBackend(value.Str(name), options); err != nil {
			return nil, source.Errorf(backends.Pos(name), "external_auth: %s: %w", name, err)
		}
	}
	switch {
	case c.Text("eauth_acl_module") != "":
		return nil, errors.New("eauth_acl_module: Brine takes rights from external_auth alone; write them there, and remove this setting")
	case c.Text("eauth_tokens") != "localfs":
		return nil, errors.New("eauth_tokens: Brine's tokens are not stored, and hold at every master with the same key; remove this setting")
	case a.lifetime <= 0:
		return nil, errors.New("token_expire: expected a number of seconds above 0")
	}
	return a, nil
}

func readBackend(name string, given value.Value) (passwordFile, error) {
	if name != Backend {
		return "", errors.New("Brine does not have this back end; put the users in a file with 'htpasswd -B', " +
			"and their rights below 'file', beside '^filename: PATH' and '^filetype: htpasswd'")
	}
	options, _ := given.(*value.Map)
	path, _ := options.At("^filename").(value.String)
	if path == "" || options.At("^filetype") != value.String("htpasswd") {
		return "", errors.New("expected '^filename: PATH' and '^filetype: htpasswd'; 'htpasswd -B' writes such a file")
	}
	for _, option := range options.Names() {
		if strings.HasPrefix(option, "^") && option != "^filename" && option != "^filetype" {
			return "", fmt.Errorf("%s does not apply to an htpasswd file; remove it", option)
		}
	}
	return passwordFile(path), passwordFile(path).check()
}
