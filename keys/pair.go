// Package keys owns key pairs, fingerprints and the acceptance of minions, as
// PEM files in Salt's pki layout. It may import config, digest, pattern, program and atomicfile.
package keys

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"brine/internal/atomicfile"
)

// Pair is a program's own key.
type Pair struct {
	Public  Public
	private crypto.Signer
	encoded []byte
}

// LoadPair reads NAME.pem in dir. If there is none, it makes an Ed25519 key.
func LoadPair(dir, name string) (*Pair, error) {
	path := filepath.Join(dir, name)
	pair, err := readPair(path + ".pem")
	if errors.Is(err, fs.ErrNotExist) {
		pair, err = createPair(path + ".pem")
	}
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path + ".pub"); errors.Is(err, fs.ErrNotExist) {
		return pair, atomicfile.Write(path+".pub", pair.Public.PEM(), 0o644)
	}
	return pair, nil
}

func readPair(path string) (*Pair, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	block, _ := pem.Decode(text)
	var key any
	switch {
	case block == nil:
		err = errors.New("it is not a PEM file")
	case block.Type == "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	default:
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	}
	signer, canSign := key.(crypto.Signer)
	if err != nil || !canSign {
		return nil, errors.Join(fmt.Errorf("%s holds no usable private key; restore it, or remove it to get a new one", path), err)
	}
	public, err := PublicOf(signer.Public())
	return &Pair{Public: public, private: signer, encoded: block.Bytes}, err
}

// createPair holds a lock, so that a daemon and a call that start together get the same key.
func createPair(path string) (*Pair, error) {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX); err != nil {
		return nil, err
	}
	if pair, err := readPair(path); !errors.Is(err, fs.ErrNotExist) {
		return pair, err
	}
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	text, err := PrivatePEM(private)
	if err != nil {
		return nil, err
	}
	// A public file that is left from an earlier key would show the wrong fingerprint.
	if err := os.Remove(strings.TrimSuffix(path, ".pem") + ".pub"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := atomicfile.Write(path, text, 0o400); err != nil {
		return nil, err
	}
	return readPair(path)
}

// PrivatePEM returns a private key as its file holds it.
func PrivatePEM(private crypto.Signer) ([]byte, error) {
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}), err
}

// MakeDir makes a folder that only its owner may enter. The folders above it stay open to all.
func MakeDir(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o700)
}

// Certificate wraps the key for TLS. Peers look at nothing in it but the key, so clocks do not matter.
func (p *Pair) Certificate() (tls.Certificate, error) {
	template := &x509.Certificate{NotAfter: time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, p.private.Public(), p.private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: p.private}, err
}
