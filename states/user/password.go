package user

import (
	"strings"

	"brine/internal/account"
	"brine/modules/shadow"
	"brine/states"
)

// redacted stands for a hash in a state's result.
const redacted = "XXX-REDACTED-XXX"

type passwordArgs struct {
	Password        string       `arg:"password,secret" doc:"The password's hash, or the password itself with hash_password."`
	HashPassword    bool         `arg:"hash_password" doc:"Hash the password here."`
	EnforcePassword bool         `arg:"enforce_password" default:"True" doc:"Set the password even if the user has another."`
	EmptyPassword   bool         `arg:"empty_password" doc:"Let the user log in without a password."`
	Lock            *bool        `arg:"password_lock" doc:"Lock or unlock the password. A user without one stays locked."`
	Date            *shadow.Days `arg:"date" doc:"The day of the password's last change. With 0, the user must change it."`
	MinDays         *shadow.Days `arg:"mindays" doc:"The fewest days between changes of the password."`
	MaxDays         *shadow.Days `arg:"maxdays" doc:"The most days between changes of the password."`
	InactDays       *shadow.Days `arg:"inactdays" doc:"The days for which an expired password can still be changed."`
	WarnDays        *shadow.Days `arg:"warndays" doc:"The days of warning before the password expires."`
	Expire          *shadow.Days `arg:"expire" doc:"The day on which the account expires. -1 is never, and 0 leaves it as it is."`
}

// ages returns the numbers that are asked for, in the order of shadow.Ages.
func (a passwordArgs) ages() [len(shadow.Ages)]*shadow.Days {
	if a.Expire != nil && *a.Expire == 0 {
		a.Expire = nil
	}
	return [...]*shadow.Days{a.Date, a.MinDays, a.MaxDays, a.InactDays, a.WarnDays, a.Expire}
}

func (a passwordArgs) managesShadow() bool {
	return a.Password != "" || a.EmptyPassword || a.Lock != nil || a.ages() != [len(shadow.Ages)]*shadow.Days{}
}

func (a passwordArgs) check() error {
	if a.HashPassword {
		return nil
	}
	return shadow.CheckHash(a.Password)
}

func readShadow(name string) (account.Shadow, error) {
	entry, err := account.ShadowOf(name)
	if account.IsNotFound(err) {
		const unset = account.Unset
		return account.Shadow{Name: name, Hash: shadow.NoPassword, LastChange: unset, Min: unset, Max: unset, Warn: unset, Inactive: unset, Expire: unset}, nil
	}
	return entry, err
}

func unlocked(hash string) string { return strings.TrimLeft(hash, "!") }

// wantedShadow returns what the arguments make of an entry.
func (a passwordArgs) wantedShadow(entry account.Shadow) (_ account.Shadow, err error) {
	for i, days := range a.ages() {
		if days != nil {
			*shadow.Ages[i].Field(&entry) = int(*days)
		}
	}
	entry.Hash, err = a.wantedHash(entry.Hash)
	return entry, err
}

func (a passwordArgs) wantedHash(old string) (hash string, err error) {
	hasNone := shadow.IsLocked(old) && unlocked(old) == ""
	switch {
	case a.EmptyPassword:
		hash = ""
	case a.Password == "" || !a.EnforcePassword && !hasNone:
		hash = old
	case !a.HashPassword:
		hash = a.Password
	case shadow.Opens(a.Password, unlocked(old)):
		hash = unlocked(old)
	default:
		hash, err = shadow.Hash(a.Password, "", "sha512")
	}
	switch {
	case a.Lock == nil:
	case *a.Lock && !shadow.IsLocked(hash):
		hash = "!" + hash
	case !*a.Lock && unlocked(hash) != "":
		hash = unlocked(hash)
	}
	if shadow.IsLocked(hash) && shadow.IsLocked(old) && unlocked(hash) == unlocked(old) {
		return old, err // Red Hat locks with two marks
	}
	return hash, err
}

// setShadow sets the ages last, since a new hash moves the day of the last change.
func (a passwordArgs) setShadow(c *states.Context, name, hash string) error {
	old, err := readShadow(name)
	switch {
	case err != nil || hash == old.Hash:
	case unlocked(hash) == unlocked(old.Hash) && unlocked(hash) != "":
		err = shadow.SetLocked(c.Host, name, shadow.IsLocked(hash))
	default:
		err = shadow.SetHash(c.Host, name, hash)
	}
	var options []string
	for i, days := range a.ages() {
		if days != nil {
			options = append(options, shadow.Ages[i].Option(int(*days)))
		}
	}
	if err != nil || options == nil {
		return err
	}
	return shadow.SetAges(c.Host, name, options...)
}
