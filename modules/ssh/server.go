package ssh

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"brine/modules"
)

// ErrNoHostKeys says that a server did not answer with a key.
var ErrNoHostKeys = errors.New("Unable to receive remote host keys")

// Server is the parameters that say which of a server's keys to trust.
type Server struct {
	Fingerprint string `arg:"fingerprint" doc:"Ask the server for its key, and take it only if it has this fingerprint: hex with colons, or SHA256:BASE64."`
	Key         string `arg:"key" doc:"The key itself, in base64. It needs enc, and wins over fingerprint."`
	Port        int    `arg:"port" doc:"The server's port, if it is not 22."`
	Type        string `arg:"enc" doc:"The key's type, such as ssh-ed25519."`
	Hash        bool   `arg:"hash_known_hosts" default:"True" doc:"Store the host's name hashed."`
	Timeout     int    `arg:"timeout" default:"5" doc:"The seconds to wait for the server."`
	Hashing
}

// Address returns a host's name as a known_hosts file has it.
func Address(host string, port int) string {
	if port == 0 || port == 22 {
		return host
	}
	return fmt.Sprintf("[%s]:%d", host, port)
}

// Check refuses arguments that do not fit together.
func (s Server) Check(host string) error {
	switch {
	case host == "" || strings.ContainsAny(host[:1], "-#@|") || strings.ContainsAny(host, " \t\r\n,"):
		return fmt.Errorf("%q is not the name of a host", host)
	case s.Key != "" && s.Type == "":
		return errors.New(`Required argument "enc" if using "key" argument.`)
	case strings.ContainsFunc(s.Key, unicode.IsSpace):
		return ErrInvalidKey
	}
	_, err := keyType(cmp.Or(s.Type, "rsa"))
	return err
}

// Pinned says whether the arguments name the key, so that the server need not be asked whether it has changed.
func (s Server) Pinned() bool { return s.Key != "" || s.Fingerprint != "" }

// Doubt says what is odd about a key that is stored as it was given, or returns "".
func (s Server) Doubt() string {
	fingerprint, err := s.fingerprint(s.Key)
	switch {
	case s.Key == "":
	case errors.Is(err, ErrInvalidKey):
		return "the key is not base64, so ssh will not use it"
	case s.Fingerprint != "" && !s.hasFingerprint(HostKey{Key: s.Key, Fingerprint: fingerprint}):
		return "the key has another fingerprint than the one given, which is not used"
	}
	return ""
}

func (s Server) trusts(k HostKey) bool {
	if s.Key != "" {
		return k.Key == s.Key
	}
	return s.Fingerprint == "" || s.hasFingerprint(k)
}

func (s Server) hasFingerprint(k HostKey) bool {
	if digest, ok := strings.CutPrefix(s.Fingerprint, "SHA256:"); ok {
		raw, _ := base64.StdEncoding.DecodeString(k.Key)
		sum := sha256.Sum256(raw)
		return strings.TrimRight(digest, "=") == base64.RawStdEncoding.EncodeToString(sum[:])
	}
	return strings.EqualFold(k.Fingerprint, s.Fingerprint)
}

// Status says what the stored keys of a host need, without asking the server.
func (s Server) Status(stored []HostKey) Status {
	switch {
	case stored == nil:
		return Add
	case slices.ContainsFunc(stored, s.trusts):
		return Exists
	}
	return Update
}

// Keys returns the keys to store for a host. A fingerprint vouches for one key, so the server's others are left out.
func (s Server) Keys(h *modules.Host, host string) (keys []HostKey, err error) {
	if s.Key == "" {
		keys, err = s.scan(h, host)
	} else {
		kind, _ := keyType(s.Type) // Check has refused a wrong one
		keys, err = s.HostKeys(HostKey{Hosts: Address(host, s.Port), Type: kind, Key: s.Key}.String(), Address(host, s.Port))
	}
	if err != nil {
		return nil, err
	}
	if keys = slices.DeleteFunc(keys, func(k HostKey) bool { return !s.trusts(k) }); len(keys) == 0 {
		return nil, errors.New("Remote host public keys found but none of their fingerprints match the one you have provided")
	}
	for i := 0; i < len(keys) && s.Hash; i++ {
		keys[i].Hosts = hashHost(keys[i].Hosts, nil)
	}
	return keys, nil
}

func (s Server) scan(h *modules.Host, host string) ([]HostKey, error) {
	args := []string{"ssh-keyscan", "-T", strconv.Itoa(s.Timeout), "-p", strconv.Itoa(cmp.Or(s.Port, 22))}
	if s.Type != "" {
		args = append(args, "-t", s.Type)
	}
	result, err := h.Run(modules.Command{Args: append(args, "--", host)})
	if err != nil {
		return nil, err
	}
	keys, err := s.HostKeys(result.Stdout, Address(host, s.Port))
	if err == nil && keys == nil {
		err = ErrNoHostKeys
	}
	return keys, err
}

// ShareAKey says whether a key is in both lists.
func ShareAKey(a, b []HostKey) bool {
	return slices.ContainsFunc(a, func(k HostKey) bool {
		return slices.ContainsFunc(b, func(other HostKey) bool { return other.Key == k.Key })
	})
}
