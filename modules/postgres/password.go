package postgres

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"brine/internal/value"
)

// Encryption is how a password is hashed before it is sent. The zero value, for none given, hashes as md5 does.
type Encryption string

const (
	encryptMD5   Encryption = "md5"
	encryptSCRAM Encryption = "scram-sha-256"
	encryptNone  Encryption = "none"
)

// Takes implements function.Binder.
func (*Encryption) Takes() string { return "md5, scram-sha-256 or bool" }

// Bind implements function.Binder.
func (e *Encryption) Bind(v value.Value) error {
	switch text := strings.ToLower(value.Str(v)); text {
	case "true", string(encryptMD5):
		*e = encryptMD5
	case string(encryptSCRAM):
		*e = encryptSCRAM
	case "false":
		*e = encryptNone
	default:
		return errors.New("expected " + e.Takes())
	}
	return nil
}

const (
	scramPrefix = "SCRAM-SHA-256$"
	scramRounds = 4096
)

func isHash(password string) bool {
	digits, isMD5 := strings.CutPrefix(password, "md5")
	return isMD5 && len(digits) == 2*md5.Size && strings.Trim(digits, "0123456789abcdef") == "" || strings.HasPrefix(password, scramPrefix)
}

func (e Encryption) hash(role, password string) string {
	switch {
	case isHash(password) || e == encryptNone:
		return password
	case e == encryptSCRAM:
		return scram(password, []byte(rand.Text()), scramRounds)
	}
	return fmt.Sprintf("md5%x", md5.Sum([]byte(password+role)))
}

// matches says whether a stored hash is of this password. Its method matters only if one was named.
func (e Encryption) matches(role, password, stored string) bool {
	parameters, isSCRAM := strings.CutPrefix(stored, scramPrefix)
	if isHash(password) || !isSCRAM {
		return stored == encryptMD5.hash(role, password) && (isHash(password) || e != encryptSCRAM)
	}
	parameters, _, _ = strings.Cut(parameters, "$")
	roundsText, saltText, _ := strings.Cut(parameters, ":")
	rounds, _ := strconv.Atoi(roundsText) // a damaged hash matches nothing
	salt, _ := base64.StdEncoding.DecodeString(saltText)
	const mostRounds = 10_000_000 // a role chooses its own hash
	return e != encryptMD5 && rounds <= mostRounds && stored == scram(password, salt, rounds)
}

// scram returns the verifier of RFC 5802, as PostgreSQL spells it.
func scram(password string, salt []byte, rounds int) string {
	salted, _ := pbkdf2.Key(sha256.New, norm.NFKC.String(password), salt, rounds, sha256.Size) // fails only for another length
	sign := func(text string) []byte {
		mac := hmac.New(sha256.New, salted)
		mac.Write([]byte(text))
		return mac.Sum(nil)
	}
	storedKey, encode := sha256.Sum256(sign("Client Key")), base64.StdEncoding.EncodeToString
	return fmt.Sprintf("%s%d:%s$%s:%s", scramPrefix, rounds, encode(salt), encode(storedKey[:]), encode(sign("Server Key")))
}
