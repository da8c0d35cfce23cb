package adopt

import (
	"bytes"
	"crypto/x509"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The kinds of secret that stay on the minion.
const (
	privateKey   = "a private key"
	passwordHash = "a password hash"
	pillarSecret = "a secret of the pillar"
)

// hashPattern matches the formats of crypt(3), htpasswd, LDAP and PostgreSQL.
var hashPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(1|2[abxy]?|5|6|7|y|gy|apr1|sha1|argon2(id|i|d)|scrypt|pbkdf2[-a-z0-9]*)\$[./A-Za-z0-9$=,+]{20,}` +
		`|\{(S?SHA[0-9]*|S?MD5|CRYPT)\}[./A-Za-z0-9+]{12,}|SCRAM-SHA-256\$[0-9]+:`)
})

// secretIn says which kind of secret a file holds, or "".
func (d *describer) secretIn(path string, content []byte) string {
	switch {
	case len(content) == 0:
		return ""
	case isPrivateKey(path, content):
		return privateKey
	case hashPattern().Match(content) || slices.Contains([]string{"shadow", "gshadow", "htpasswd"}, strings.Trim(filepath.Base(path), ".-")):
		return passwordHash
	case d.secrets.Text(string(content)) != string(content):
		return pillarSecret
	}
	return ""
}

func isPrivateKey(path string, content []byte) bool {
	for _, mark := range []string{"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PRIVATE KEY ----", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-1", "BEGIN OpenVPN Static key", "\nPrivateKey"} {
		if bytes.Contains(content, []byte(mark)) {
			return true
		}
	}
	if slices.Contains([]string{".key", ".p12", ".pfx", ".jks", ".keystore", ".keytab"}, filepath.Ext(path)) || filepath.Base(path) == "secring.gpg" {
		return !bytes.Contains(content, []byte("PUBLIC KEY"))
	}
	_, pkcs8 := x509.ParsePKCS8PrivateKey(content)
	_, pkcs1 := x509.ParsePKCS1PrivateKey(content)
	_, sec1 := x509.ParseECPrivateKey(content)
	return pkcs8 == nil || pkcs1 == nil || sec1 == nil
}
