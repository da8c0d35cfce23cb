package ssh

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"brine/internal/textedit"
)

// HostKey is a line of a known_hosts file.
type HostKey struct {
	Hosts       string `value:"hostname"` // names with commas, or one hashed name
	Key         string `value:"key"`
	Type        string `value:"enc"`
	Fingerprint string `value:"fingerprint"`
}

// parseHostKey passes over comments, and over the lines that name an authority or revoke a key.
func parseHostKey(line string) (HostKey, bool) {
	fields := strings.Fields(line)
	if len(fields) < 3 || strings.ContainsAny(fields[0][:1], "#@") {
		return HostKey{}, false
	}
	return HostKey{Hosts: fields[0], Type: fields[1], Key: fields[2]}, true
}

func (k HostKey) String() string { return k.Hosts + " " + k.Type + " " + k.Key }

const hashedPrefix = "|1|"

func (k HostKey) isFor(host string) bool {
	hashed, isHashed := strings.CutPrefix(k.Hosts, hashedPrefix)
	if !isHashed {
		return slices.Contains(strings.Split(strings.ToLower(k.Hosts), ","), strings.ToLower(host))
	}
	encodedSalt, _, _ := strings.Cut(hashed, "|")
	salt, err := base64.StdEncoding.DecodeString(encodedSalt)
	return err == nil && hashHost(host, salt) == k.Hosts
}

// hashHost hides a name as HashKnownHosts in ssh_config(5) does. A nil salt asks for a random one.
func hashHost(host string, salt []byte) string {
	if salt == nil {
		salt = make([]byte, sha1.Size)
		rand.Read(salt)
	}
	mac := hmac.New(sha1.New, salt)
	mac.Write([]byte(strings.ToLower(host)))
	return hashedPrefix + base64.StdEncoding.EncodeToString(salt) + "|" + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// HostKeys returns the keys that content holds for a host.
func (h Hashing) HostKeys(content, host string) (keys []HostKey, err error) {
	for line := range strings.Lines(content) {
		if k, ok := parseHostKey(line); ok && k.isFor(host) {
			if k.Fingerprint, err = h.fingerprint(k.Key); err != nil && !errors.Is(err, ErrInvalidKey) {
				return nil, err
			}
			keys = append(keys, k)
		}
	}
	return keys, nil
}

// RemoveHost returns content without a host's keys.
func RemoveHost(content, host string) string {
	return removeHostKeys(content, host, func(HostKey) bool { return true })
}

// SetHostKeys returns content with keys in place of the host's others of the same types.
func SetHostKeys(content, host string, keys []HostKey) string {
	content = removeHostKeys(content, host, func(old HostKey) bool {
		return slices.ContainsFunc(keys, func(k HostKey) bool { return k.Type == old.Type })
	})
	for _, k := range keys {
		content = textedit.Append(content, []string{k.String()})
	}
	return content
}

// removeHostKeys keeps a line for the other hosts that it names.
func removeHostKeys(content, host string, unwanted func(HostKey) bool) string {
	return editLines(content, func(line string) string {
		k, ok := parseHostKey(line)
		if !ok || !k.isFor(host) || !unwanted(k) {
			return line
		}
		others := slices.DeleteFunc(strings.Split(k.Hosts, ","), func(name string) bool { return HostKey{Hosts: name}.isFor(host) })
		if len(others) == 0 {
			return ""
		}
		return strings.Replace(line, k.Hosts, strings.Join(others, ","), 1)
	})
}

// hashHosts hides every plain name in content. A pattern cannot be hidden.
func hashHosts(content string) string {
	return editLines(content, func(line string) string {
		k, ok := parseHostKey(line)
		if !ok || strings.ContainsAny(k.Hosts, "|*?!") {
			return line
		}
		var lines []string
		for name := range strings.SplitSeq(k.Hosts, ",") {
			lines = append(lines, strings.Replace(strings.TrimSpace(line), k.Hosts, hashHost(name, nil), 1)+"\n")
		}
		return strings.Join(lines, "")
	})
}
