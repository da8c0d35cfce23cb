package ssh

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"brine/modules/fetch"
)

// ErrInvalidKey says that a public key is not base64.
var ErrInvalidKey = errors.New("Invalid public ssh key, most likely has spaces or invalid syntax")

// Hashing is the parameter that says how fingerprints are made.
type Hashing struct {
	HashType string `arg:"fingerprint_hash_type" doc:"The hash of fingerprints: sha256, the default, or another such as md5."`
}

// fingerprint returns a key's hash, in hex with colons.
func (h Hashing) fingerprint(key string) (string, error) {
	raw, err := base64.StdEncoding.DecodeString(key)
	if err != nil {
		return "", ErrInvalidKey
	}
	digest, err := fetch.Sum(cmp.Or(strings.ToLower(h.HashType), fetch.SHA256), bytes.NewReader(raw))
	sum, _ := hex.DecodeString(digest.Hex)
	return strings.ReplaceAll(fmt.Sprintf("% x", sum), " ", ":"), err
}

func isKey(text string) bool {
	_, err := base64.StdEncoding.DecodeString(text)
	return err == nil && text != "" && !strings.ContainsAny(text, "\r\n")
}

func isKeyType(word string) bool {
	family, _, _ := strings.Cut(word, "-")
	return family != word && (family == "ssh" || family == "ecdsa" || family == "sk" || family == "rsa") && !strings.ContainsAny(word, " \t\r\n\"=,")
}

// keyType returns the full name of a key type, which may be abbreviated.
func keyType(name string) (string, error) {
	switch name {
	case "r", "rsa":
		return "ssh-rsa", nil
	case "d", "dsa", "dss":
		return "ssh-dss", nil
	case "e", "ecdsa":
		return "ecdsa-sha2-nistp256", nil
	case "ed25519":
		return "ssh-ed25519", nil
	}
	if !isKeyType(name) {
		return "", fmt.Errorf("Incorrect encryption key type '%s'.", name)
	}
	return name, nil
}
