package keys

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	"brine/internal/digest"
)

// Public is a public key in PKIX form, so that equal keys are equal texts.
type Public string

// PublicOf converts a key of the standard library.
func PublicOf(key crypto.PublicKey) (Public, error) {
	der, err := x509.MarshalPKIXPublicKey(key)
	return Public(der), err
}

// ReadPublic reads a PEM file.
func ReadPublic(path string) (Public, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	key, err := ParsePublic(text)
	if err != nil {
		return "", fmt.Errorf("%s holds no public key: %w", path, err)
	}
	return key, nil
}

// ParsePublic reads the text of a PEM file.
func ParsePublic(text []byte) (_ Public, err error) {
	block, _ := pem.Decode(bytes.TrimPrefix(text, []byte("\ufeff")))
	var key crypto.PublicKey
	switch {
	case block == nil:
		err = errors.New("it is not a PEM file")
	case block.Type == "RSA PUBLIC KEY":
		key, err = x509.ParsePKCS1PublicKey(block.Bytes)
	default:
		key, err = x509.ParsePKIXPublicKey(block.Bytes)
	}
	if err != nil {
		return "", err
	}
	return PublicOf(key)
}

// PEM returns the key as its file holds it.
func (p Public) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: []byte(p)})
}

// Fingerprint returns Salt's fingerprint of a PEM file: a hash of the lines between its first and last.
func Fingerprint(pemText []byte, hashType string) (string, error) {
	algorithm, err := digest.Named(hashType)
	if err != nil {
		return "", err
	}
	sum := algorithm()
	for line := range bytes.Lines(pemText) {
		if line = bytes.TrimSpace(line); len(line) > 0 && !bytes.Contains(line, []byte("-----")) {
			fmt.Fprintf(sum, "%s\n", line)
		}
	}
	return strings.ReplaceAll(fmt.Sprintf("% x", sum.Sum(nil)), " ", ":"), nil
}
