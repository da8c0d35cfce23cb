// Package digest hashes and encodes text for filters and execution functions.
// It may import only value.
package digest

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"strings"
	"unicode/utf8"

	"brine/internal/value"
)

// Algorithm makes hashes of one kind.
type Algorithm func() hash.Hash

// Named returns the algorithm that Python's hashlib calls name.
func Named(name string) (Algorithm, error) {
	switch name {
	case "md5":
		return md5.New, nil
	case "sha1":
		return sha1.New, nil
	case "sha224":
		return sha256.New224, nil
	case "sha256":
		return sha256.New, nil
	case "sha384":
		return sha512.New384, nil
	case "sha512":
		return sha512.New, nil
	case "sha3_224":
		return func() hash.Hash { return sha3.New224() }, nil
	case "sha3_256":
		return func() hash.Hash { return sha3.New256() }, nil
	case "sha3_384":
		return func() hash.Hash { return sha3.New384() }, nil
	case "sha3_512":
		return func() hash.Hash { return sha3.New512() }, nil
	}
	return nil, fmt.Errorf("Hash func '%s' is not supported; use md5, sha1, sha224 to sha512, or sha3_224 to sha3_512", name)
}

// Hex returns the digest of text in hexadecimal.
func (a Algorithm) Hex(text string) string { return hex.EncodeToString(sum(a(), text)) }

// HMAC returns the signature of text.
func (a Algorithm) HMAC(text, secret string) []byte { return sum(hmac.New(a, []byte(secret)), text) }

func sum(h hash.Hash, text string) []byte {
	h.Write([]byte(text))
	return h.Sum(nil)
}

// Hex is Algorithm.Hex by name.
func Hex(name, text string) (string, error) {
	algorithm, err := Named(name)
	if err != nil {
		return "", err
	}
	return algorithm.Hex(text), nil
}

// Sign returns the HMAC-SHA256 of text in hexadecimal.
func Sign(text, secret string) string {
	return hex.EncodeToString(Algorithm(sha256.New).HMAC(text, secret))
}

// Verify says whether signature is the HMAC-SHA256 of text, in base64.
func Verify(text, secret, signature string) bool {
	return hmac.Equal([]byte(Base64(string(Algorithm(sha256.New).HMAC(text, secret)))), []byte(signature))
}

// Base64 encodes data on one line.
func Base64(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

// FromBase64 gives text if the data is UTF-8, and else bytes. Like Python, it
// skips characters that are not base64 and takes more padding than is needed.
func FromBase64(encoded string) (value.Value, error) {
	encoded = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '+' || r == '/' || r == '=' {
			return r
		}
		return -1
	}, encoded)
	digits := strings.TrimRight(encoded, "=")
	data, err := base64.RawStdEncoding.DecodeString(digits)
	if err != nil || len(encoded) < (len(digits)+3)/4*4 {
		return nil, errors.New("the text is not base64: it is cut short, or its padding is wrong")
	}
	if !utf8.Valid(data) {
		return value.Bytes(data), nil
	}
	return value.String(data), nil
}
