package pkgrepo_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules/pkg/pkgtest"
	"brine/states/statetest"
)

// signRepository signs the repository with a new key, and returns its fingerprint. /run/key.asc holds
// the key, and /run/both.asc a stranger's key too.
func signRepository(t *testing.T, r pkgtest.Repo) string {
	r.Publish("demo 1-1")
	return testhost.Shell(t, `rm `+lists+`*; export GNUPGHOME=$(mktemp -d); cd `+pkgtest.Folder+`
		for name in vendor stranger; do gpg --batch --passphrase '' --quick-generate-key $name ed25519; done
		printf 'Date: %s\nSHA256:\n %s %s Packages\n' "$(date -Ru)" $(sha256sum <Packages | head -c 64) $(stat -c %s Packages) |
			gpg --clearsign -u vendor >InRelease
		gpg --armor --export vendor >/run/key.asc; gpg --armor --export >/run/both.asc; gpg --armor --export-secret-keys >/run/secret.asc
		gpg --with-colons --list-keys vendor | awk -F: '/^fpr/ { print $10 }'`)
}

func TestKeys(t *testing.T) {
	testhost.Need(t, "gpg")
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		fingerprint := signRepository(t, r)
		requests := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			requests++
			http.ServeFile(w, request, map[string]string{"/key": "/run/key.asc", "/pks/lookup": "/run/both.asc"}[request.URL.Path])
		}))
		defer server.Close()
		keyserver := fmt.Sprintf("keyid: '0x%s', keyserver: '%s'", fingerprint[24:], strings.Replace(server.URL, "http", "hkp", 1))
		for _, c := range [][2]string{
			{"[signed-by=/etc/apt/keyrings/v.gpg]", "aptkey: False, key_url: '" + server.URL + "/key'"},
			{"[signed-by=/etc/apt/keyrings/v.asc]", keyserver},
			{"", fmt.Sprintf("key_text: %q", content("/run/key.asc"))},
			{"", "key_url: /run/key.asc"},
		} {
			name := "'deb " + c[0] + " file:/srv/repo ./'"
			// apt refuses the refresh unless it has the key.
			managed := r.Case(name + ": {pkgrepo.managed: [" + c[1] + "]}")
			managed.Drift = func(*testing.T) { r.Call("pkg.del_repo_key", fingerprint) }
			statetest.Check(t, managed)
			if keys := r.Call("pkg.get_repo_keys", "", "aptkey", c[0] == ""); !strings.Contains(keys, fingerprint) || strings.Contains(keys, "stranger") {
				t.Errorf("apt has the keys %s", keys)
			}
			r.Converges(name + ": {pkgrepo.absent: [keyid: '" + fingerprint + "']}")
			r.Same(testhost.Shell(t, "rm -rf /var/lib/apt/lists/*; find /etc/apt -name 'v.*' -o -name "+fingerprint+".gpg"), "")
		}
		r.Same(fmt.Sprint(requests), "4")

		r.Fails("deb file:/srv/repo ./: {pkgrepo.managed: [key_url: /etc/hosts]}", "is not a public OpenPGP key")
		r.Fails("deb file:/srv/repo ./: {pkgrepo.managed: [key_url: /run/secret.asc]}", "is not a public OpenPGP key")
		r.Fails("deb file:/srv/repo ./: {pkgrepo.managed: [key_url: /run/key.asc, aptkey: False]}", "needs a signed-by")
		r.Fails("deb file:/srv/repo ./: {pkgrepo.managed: [key_url: 'http://keys.invalid/key']}", "could swap the key")
		r.Same(r.Call("pkg.add_repo_key", "/run/both.asc", "aptkey", false), "True")
		r.Same(testhost.Shell(t, "gpg --show-keys /etc/apt/keyrings/both.asc | grep -c ^pub"), "2")
	})
}
