// Package gpg decrypts the armoured messages in data, with the host's gpg and a
// keyring of its own. It may import process and value.
package gpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"brine/internal/process"
	"brine/internal/source"
	"brine/internal/value"
)

const (
	opening = "-----BEGIN PGP MESSAGE-----"
	closing = "-----END PGP MESSAGE-----"
)

// Decrypter decrypts the data of one file.
type Decrypter struct {
	Ctx    context.Context
	KeyDir string
	// Found is told of each secret.
	Found func(secrets ...string)

	walk    value.Walk
	keyring string // see keyringState
}

// Value replaces each message in the texts of v, in place. Pos is where v was written.
func (d *Decrypter) Value(v value.Value, pos source.Pos) (_ value.Value, err error) {
	switch v := v.(type) {
	case value.String:
		text, err := d.text(string(v))
		if err != nil {
			return nil, &source.Error{Pos: pos, Err: err}
		}
		return value.String(text), nil
	case *value.List:
		d.walk.Enter(len(v.Items))
		defer d.walk.Leave()
		for i := 0; i < len(v.Items) && err == nil; i++ {
			v.Items[i], err = d.Value(v.Items[i], v.Pos(i))
		}
	case *value.Map:
		d.walk.Enter(v.Len())
		defer d.walk.Leave()
		for key, inner := range v.All() {
			if inner, err = d.Value(inner, v.Pos(key)); err != nil {
				break
			}
			v.SetAt(key, inner, v.Pos(key))
		}
	}
	return v, err
}

func (d *Decrypter) text(text string) (string, error) {
	if !strings.Contains(text, opening) {
		return text, nil
	}
	var plain strings.Builder
	for {
		before, rest, found := strings.Cut(text, opening)
		if plain.WriteString(before); !found {
			// The line end after a block of YAML is not part of the secret.
			return strings.TrimRight(plain.String(), "\n"), nil
		}
		body, after, found := strings.Cut(rest, closing)
		if !found {
			return "", errors.New("this PGP message has no end; paste all of it")
		}
		secret, err := d.decrypt(opening + strings.ReplaceAll(body, `\n`, "\n") + closing)
		if err != nil {
			return "", err
		}
		d.Found(secret)
		plain.WriteString(secret)
		text = after
	}
}

// decrypted saves a process for each message of each minion of each job. It is in memory only.
var decrypted struct {
	sync.Mutex
	keyring   string
	byMessage map[string]string
}

const maxDecrypted = 10_000

func (d *Decrypter) decrypt(message string) (string, error) {
	if d.keyring == "" {
		d.keyring = keyringState(d.KeyDir)
	}
	decrypted.Lock()
	defer decrypted.Unlock()
	if decrypted.keyring != d.keyring || len(decrypted.byMessage) >= maxDecrypted {
		decrypted.keyring, decrypted.byMessage = d.keyring, map[string]string{}
	}
	if secret, known := decrypted.byMessage[message]; known {
		return secret, nil
	}
	secret, err := process.Scope{}.Output(d.Ctx, process.Command{
		Args:  []string{"gpg", "--homedir", d.KeyDir, "--batch", "--no-tty", "--quiet", "--decrypt"},
		Stdin: strings.NewReader(message), Timeout: time.Minute,
	})
	if err != nil {
		return "", fmt.Errorf("cannot decrypt this with the keys in %s: %w", d.KeyDir, err)
	}
	decrypted.byMessage[message] = secret
	return secret, nil
}

// keyringState changes with the keys, so that one that is removed decrypts nothing more.
func keyringState(dir string) string {
	state := dir
	_ = filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (strings.HasSuffix(path, ".key") || strings.Contains(entry.Name(), "ring.")) {
			if info, err := entry.Info(); err == nil {
				state += fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil // gpg says what is wrong with the folder
	})
	return state
}
