package account

import "strconv"

// Unset is the value of an empty number in a Shadow.
const Unset = -1

// Shadow is a user's password hash and its ageing. Dates are days since 1970.
type Shadow struct {
	Name                                         string
	Hash                                         string
	LastChange, Min, Max, Warn, Inactive, Expire int
}

func (s Shadow) keys() (string, int) { return s.Name, Unset }

var shadows = database[Shadow]{kind: "user", service: "shadow", path: "/etc/shadow", parse: parseShadow}

func parseShadow(fields []string) (Shadow, bool) {
	if len(fields) < 8 {
		return Shadow{}, false
	}
	days := func(i int) int {
		if n, err := strconv.Atoi(fields[i]); err == nil {
			return n
		}
		return Unset
	}
	return Shadow{fields[0], fields[1], days(2), days(3), days(4), days(5), days(6), days(7)}, true
}

// ShadowOf returns a user's shadow entry, or a *NotFoundError. Only root may read it.
func ShadowOf(user string) (Shadow, error) { return shadows.byName(user) }

// Shadows returns every shadow entry.
func Shadows() ([]Shadow, error) { return shadows.all() }
