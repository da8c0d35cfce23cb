package shadow

import (
	"errors"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/modules"
)

type setPasswordArgs struct {
	named
	Hash       string `arg:"password,required,secret" doc:"The hash, as shadow.gen_password makes it."`
	UseUsermod bool   `arg:"use_usermod" doc:"Makes no difference: the hash never goes on a command line."`
}

func passwordFunctions() []*modules.Func {
	declare := func(name, doc string, change func(*modules.Host, string) error) *modules.Func {
		return modules.Declare(function.Info{Name: name, Doc: doc, Example: "lena", Lacks: lacks},
			func(h *modules.Host, a named) (bool, error) { return h.Succeeded(change(h, a.Name)) })
	}
	return []*modules.Func{
		modules.Declare(function.Info{Name: "shadow.set_password", Doc: "Set a user's password hash.", Example: "lena '$6$SALT$HASH'", Lacks: lacks},
			func(h *modules.Host, a setPasswordArgs) (bool, error) { return h.Succeeded(SetHash(h, a.Name, a.Hash)) }),
		declare("shadow.del_password", "Empty a user's password, so that none is asked for.", func(h *modules.Host, name string) error { return SetHash(h, name, "") }),
		declare("shadow.lock_password", "Lock a user's password.", func(h *modules.Host, name string) error { return SetLocked(h, name, true) }),
		declare("shadow.unlock_password", "Unlock a user's password.", func(h *modules.Host, name string) error { return SetLocked(h, name, false) }),
	}
}

// CheckHash refuses what the shadow file cannot hold.
func CheckHash(hash string) error {
	if strings.ContainsAny(hash, ":\r\n\x00") {
		return errors.New("a password hash cannot hold a colon or a line end; for a plain password, use hash_password or shadow.gen_password")
	}
	return nil
}

// SetHash sets a user's password hash.
func SetHash(h *modules.Host, name, hash string) error {
	if err := CheckHash(hash); err != nil {
		return err
	}
	c := modules.Command{Args: []string{"chpasswd", "--encrypted"}, Stdin: strings.NewReader(name + ":" + hash + "\n")}
	if hash == "" {
		c = modules.Command{Args: []string{"passwd", "-d", "--", name}}
	} else if strings.ContainsAny(name, ":\n") {
		return &account.NotFoundError{Kind: "user", Name: name}
	}
	_, err := h.Output(c)
	return err
}

// IsLocked says whether a hash is one that no password opens until it is unlocked.
func IsLocked(hash string) bool { return strings.HasPrefix(hash, "!") }

// SetLocked locks or unlocks a user's password, and keeps the date of its last change.
func SetLocked(h *modules.Host, name string, locked bool) error {
	if s, err := account.ShadowOf(name); err == nil && IsLocked(s.Hash) == locked {
		return nil
	}
	option := "-u"
	if locked {
		option = "-l"
	}
	_, err := h.Exec("passwd", option, "--", name)
	return err
}
