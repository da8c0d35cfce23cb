package eauth

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/GehirnInc/crypt/apr1_crypt"

	"brine/modules/shadow"
)

// passwordFile is the path of an htpasswd file. It is read for each request, so an edit holds at once.
type passwordFile string

type entry struct {
	line       int
	user, hash string
}

func (f passwordFile) read() ([]entry, error) {
	text, err := os.ReadFile(string(f))
	return parseEntries(string(text)), err
}

func parseEntries(text string) (entries []entry) {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			user, rest, _ := strings.Cut(line, ":")
			hash, _, _ := strings.Cut(rest, ":") // a comment may follow
			entries = append(entries, entry{i + 1, user, hash})
		}
	}
	return entries
}

// find returns a user's first entry, as Apache does.
func find(entries []entry, user string) (entry, bool) {
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.user == user }); i >= 0 {
		return entries[i], true
	}
	return entry{}, false
}

// check names the lines with which nobody could log in. It does not quote them: they may hold passwords.
func (f passwordFile) check() error {
	entries, err := f.read()
	for _, e := range entries {
		if !e.usable() {
			err = errors.Join(err, fmt.Errorf("%s:%d: expected USER:HASH, with bcrypt, apr1, SHA-256 or SHA-512 crypt; set this password again with 'htpasswd -B'", f, e.line))
		}
	}
	return err
}

func (e entry) usable() bool {
	return e.user != "" && slices.ContainsFunc([]string{"$2y$", "$2b$", "$2a$", apr1_crypt.MagicPrefix, "$5$", "$6$"},
		func(prefix string) bool { return strings.HasPrefix(e.hash, prefix) })
}

// maxCredential is the length of the longest name and password that htpasswd takes.
const maxCredential = 255

func (e entry) opens(password string) bool {
	switch {
	case !e.usable() || len(password) > maxCredential:
		return false
	case strings.HasPrefix(e.hash, apr1_crypt.MagicPrefix):
		return apr1_crypt.New().Verify(e.hash, []byte(password)) == nil
	}
	return shadow.Opens(password, e.hash)
}
