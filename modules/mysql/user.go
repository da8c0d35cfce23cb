package mysql

import (
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Account is a user from a host.
type Account struct{ User, Host string }

func (a Account) String() string { return a.User + "@" + a.Host }
func (a Account) quoted() string { return literal(a.User) + "@" + literal(a.Host) }

const nativePlugin = "mysql_native_password"

// Proof is how an account proves itself.
type Proof struct {
	Password          string `arg:"password,secret" doc:"The password."`
	PasswordHash      string `arg:"password_hash,secret" doc:"The password's hash, if password is not given."`
	AllowPasswordless bool   `arg:"allow_passwordless" alias:"passwordless" doc:"Allow an account without a password."`
	UnixSocket        bool   `arg:"unix_socket" doc:"Let the system's user of the same name in through the socket."`
	PasswordColumn    string `arg:"password_column" doc:"Changes nothing: the hash is read from the account's definition."`
	Plugin            string `arg:"auth_plugin" default:"mysql_native_password" doc:"The authentication plugin."`
}

// Passwordless says whether neither a password nor a hash is given.
func (p Proof) Passwordless() bool { return p.Password+p.PasswordHash == "" }

// Check refuses an account that anyone could use by mistake.
func (p Proof) Check() error {
	if p.Passwordless() && !p.AllowPasswordless && !p.UnixSocket {
		return errors.New("Either password or password_hash must be specified, unless allow_passwordless is True")
	}
	return nil
}

// hash returns what the server stores, if that can be known here.
func (p Proof) hash() (string, bool) {
	if p.Password == "" {
		return p.PasswordHash, true
	}
	once := sha1.Sum([]byte(p.Password))
	return fmt.Sprintf("*%X", sha1.Sum(once[:])), p.Plugin == nativePlugin
}

// Verdict is how an account compares with a Proof.
type Verdict int

// The verdicts.
const (
	NoAccount Verdict = iota
	Differs
	Unverifiable // its plugin salts the hash, and the account is not for this host
	Matches
)

// Compare holds an account against a Proof.
func (c Client) Compare(a Account, p Proof) (Verdict, error) {
	definitions, err := c.column("SHOW CREATE USER " + a.quoted())
	if hasCode(err, 1133, 1396) {
		return NoAccount, nil
	}
	if err != nil {
		return NoAccount, err
	}
	_, definition, _ := strings.Cut(definitions[0], " IDENTIFIED ")
	words := strings.Fields(strings.NewReplacer("'", " ", "`", " ").Replace(definition))
	bySocket := slices.Contains(words, "unix_socket") || slices.Contains(words, "auth_socket")
	hash, known := p.hash()
	switch {
	case p.UnixSocket && !bySocket:
		return Differs, nil
	case p.Passwordless():
		// An account that needs no password because it trusts the socket is not opened up to everyone.
		return verdict(bySocket || !slices.ContainsFunc([]string{"BY", "AS", "USING"}, func(word string) bool { return slices.Contains(words, word) })), nil
	case known:
		return verdict(slices.Contains(words, hash)), nil
	case !slices.Contains(words, p.Plugin):
		return Differs, nil
	}
	return c.tryPassword(a, p.Password)
}

func verdict(matches bool) Verdict {
	if matches {
		return Matches
	}
	return Differs
}

func (c Client) tryPassword(a Account, password string) (Verdict, error) {
	if a.Host != "%" && a.Host != cmp.Or(c.Server, "localhost") {
		return Unverifiable, nil
	}
	c.Login, c.Pass, c.DB = a.User, password, ""
	_, err := c.Version()
	if err != nil && !Denied(err) {
		return Unverifiable, nil
	}
	return verdict(err == nil), nil
}

// CreateUser makes an account.
func (c Client) CreateUser(a Account, p Proof) error { return c.identify("CREATE", a, p) }

// AlterUser changes how an account proves itself.
func (c Client) AlterUser(a Account, p Proof) error { return c.identify("ALTER", a, p) }

func (c Client) identify(verb string, a Account, p Proof) error {
	version, err := c.Version()
	if err = cmp.Or(p.Check(), err); err != nil {
		return err
	}
	method, err := p.method(strings.Contains(version, "MariaDB"))
	if err != nil {
		return err
	}
	return c.exec(verb + " USER " + a.quoted() + " IDENTIFIED WITH " + method)
}

func (p Proof) method(mariaDB bool) (string, error) {
	method := identifier(p.Plugin)
	switch hash, known := p.hash(); {
	case p.Passwordless():
	case known:
		method += " AS " + literal(hash)
	case mariaDB:
		method += " USING PASSWORD(" + literal(p.Password) + ")"
	default:
		method += " BY " + literal(p.Password)
	}
	switch {
	case !p.UnixSocket:
		return method, nil
	case mariaDB && p.Passwordless():
		return "unix_socket", nil
	case mariaDB:
		return method + " OR unix_socket", nil
	case p.Passwordless():
		return "auth_socket", nil
	}
	return "", errors.New("MySQL takes either unix_socket or a password for an account, and not both")
}

// HasUser says whether an account exists.
func (c Client) HasUser(a Account) (bool, error) {
	verdict, err := c.Compare(a, Proof{})
	return verdict != NoAccount, err
}

// DropUser removes an account.
func (c Client) DropUser(a Account) error { return c.exec("DROP USER " + a.quoted()) }
