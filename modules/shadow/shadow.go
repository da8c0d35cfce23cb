// Package shadow reads and sets passwords and their ageing, through the host's
// chpasswd, passwd and chage. It may import modules and the packages below it.
package shadow

import (
	"slices"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type named struct {
	Name string `arg:"name,required" doc:"The user's name."`
}

var lacks = []string{"root"}

// NoPassword is the hash of a user who was never given a password.
const NoPassword = "!"

// Functions returns the shadow functions.
func Functions() []*modules.Func {
	return slices.Concat(passwordFunctions(), ageingFunctions(), []*modules.Func{
		genPasswordFunction(),
		modules.Declare(function.Info{Name: "shadow.info", Doc: "Return a user's password hash and its ageing.", Example: "lena", Effect: function.Reads, Lacks: lacks},
			func(_ *modules.Host, a named) (*value.Map, error) { return Info(a.Name) }),
		modules.Declare(function.Info{Name: "shadow.list_users", Doc: "List the users that have a shadow entry.", Effect: function.Reads, Lacks: lacks}, listUsers),
		modules.Declare(function.Info{Name: "shadow.default_hash", Doc: "Return the hash of a user without a password.", Effect: function.Pure},
			func(*modules.Host, modules.NoArgs) (string, error) { return NoPassword, nil }),
	})
}

// Info returns a user's shadow entry. Without one, every value is "".
func Info(name string) (*value.Map, error) {
	s, err := account.ShadowOf(name)
	info := value.MapOf("name", s.Name, "passwd", s.Hash, "lstchg", s.LastChange, "min", s.Min, "max", s.Max, "warn", s.Warn, "inact", s.Inactive, "expire", s.Expire)
	if !account.IsNotFound(err) {
		return info, err
	}
	for _, key := range info.Names() {
		info.Set(key, value.String(""))
	}
	return info, nil
}

func listUsers(*modules.Host, modules.NoArgs) (names []string, err error) {
	entries, err := account.Shadows()
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return names, err
}
