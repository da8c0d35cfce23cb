package eauth

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/pack"
	"brine/keys"
)

// Session is a login. Its token is the session itself, encrypted under the
// master's key: nothing is stored, and every master with that key can read it.
type Session struct {
	ID, User       string
	Start, Expires time.Time
	Password       []byte // a mark of the user's hash, so that a new password ends the session
}

// purpose keeps anything else that the master has sealed from passing for a token.
const purpose = "API token"

func (a *Authority) mark(e entry) []byte { return a.sealer.Digest([]byte(purpose + e.hash))[:16] }

// Token returns a token for a session, in hexadecimal digits as Salt's are.
func (a *Authority) Token(s Session) string {
	return hex.EncodeToString(a.sealer.Seal(purpose, pack.Marshal(nil, s)))
}

// Resume returns the session of a token, if it still holds.
func (a *Authority) Resume(token string) (s Session, err error) {
	sealed, hexErr := hex.DecodeString(token)
	packed, err := a.sealer.Open(purpose, sealed)
	if hexErr != nil || err != nil || pack.Unmarshal(packed, &s) != nil {
		return Session{}, ErrToken
	}
	return s, a.Check(s)
}

// Check says whether a session still holds.
func (a *Authority) Check(s Session) error {
	entries, readErr := a.file.read()
	ended, err := a.logouts.has(s)
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	if e, found := find(entries, s.User); !found || ended || !bytes.Equal(s.Password, a.mark(e)) || !time.Now().Before(s.Expires) {
		return ErrToken
	}
	return nil
}

// Logout ends a session at this master.
func (a *Authority) Logout(s Session) error { return a.logouts.add(s) }

// logouts is a folder with an empty file for each session that has ended before its time.
type logouts string

func (l logouts) path(s Session) string {
	return filepath.Join(string(l), fmt.Sprintf("%d-%s", s.Expires.Unix(), s.ID))
}

func (l logouts) has(s Session) (bool, error) {
	_, err := os.Stat(l.path(s))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}

// add also forgets the sessions that have expired.
func (l logouts) add(s Session) error {
	if err := keys.MakeDir(string(l)); err != nil {
		return err
	}
	files, _ := os.ReadDir(string(l)) // what is left now goes at the next logout
	for _, file := range files {
		digits, _, _ := strings.Cut(file.Name(), "-")
		if expires, err := strconv.ParseInt(digits, 10, 64); err == nil && expires < time.Now().Unix() {
			_ = os.Remove(filepath.Join(string(l), file.Name()))
		}
	}
	return atomicfile.Write(l.path(s), nil, 0o600)
}
