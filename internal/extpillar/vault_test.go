package extpillar_test

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/extpillar"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/vault/vaulttest"
	"brine/internal/yaml"
	"brine/modules/moduletest"
)

// prepare returns a way to fetch one entry of ext_pillar, which gives the data and the secrets or else the error.
func prepare(t *testing.T, address, auth, entry string) func() string {
	settings, err := yaml.Load(source.Text{Content: fmt.Sprintf("vault: {url: '%s', auth: %s}\next_pillar:\n- vault: %s", address, auth, entry)})
	if err != nil {
		t.Fatal(err)
	}
	host := moduletest.NewHost(t, moduletest.Setup{Settings: settings.(*value.Map)})
	sources, err := extpillar.New(host.Config, nil)
	if err != nil {
		t.Fatal(err)
	}
	return func() string {
		var secrets []string
		host.Learn = func(found []string) { secrets = found }
		data, err := sources[0].For(host).Fetch(value.MapOf("roles", []string{"web", "db"}, "climb", ".."))
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(value.Repr(data), secrets)
	}
}

func TestVault(t *testing.T) {
	address, vault := vaulttest.Start(t)
	vault("", "secrets", "enable", "-path=old", "-version=1", "kv")
	vault("", "kv", "put", "old/solo/web", "web=w-code")
	vault("", "kv", "put", "secret/gone", "a=b")
	vault("", "kv", "delete", "secret/gone")
	vault("", "auth", "enable", "approle")
	vault(`path "secret/data/shared" { capabilities = ["read"] }`, "policy", "write", "pillar", "-")
	vault("", "write", "auth/approle/role/master", "token_policies=pillar", "role_id=the-role")
	vault("", "write", "auth/approle/role/master/custom-secret-id", "secret_id=the-secret")

	const root, role = "{method: token, token: root}", "{method: approle, role_id: the-role, secret_id: the-secret}"
	const shared = "{'motto': 'measure-twice'}[measure-twice]"
	for _, c := range []struct{ auth, entry, want string }{
		{root, "path=secret/shared", shared},
		{root, "{conf: 'path=old/{minion}/{pillar[roles]}', nesting_key: v, ignore_missing: true}", "{'v': {'web': 'w-code'}}[w-code]"},
		{root, "path=old/{minion}/{pillar[roles]}", "404 Not Found for old/solo/db"},
		{root, "path=secret/gone", "404 Not Found"},
		{root, "path=old/{pillar[climb]}/secret/shared", "is not the path of a secret"},
		{"{method: token, token: wrong}", "{conf: path=secret/shared, ignore_missing: true}", "403 Forbidden"},
		{role, "path=secret/gone", "403 Forbidden"},
		{"{method: approle, role_id: the-role, secret_id: wrong}", "path=secret/shared", "cannot log in"},
	} {
		if got := prepare(t, address, c.auth, c.entry)(); !strings.Contains(got, c.want) {
			t.Errorf("%s gave %s, want %s", c.entry, got, c.want)
		}
	}

	fetch := prepare(t, address, role, "path=secret/shared")
	first := fetch()
	vault("", "token", "revoke", "-mode=path", "auth/approle")
	if again := fetch(); first != shared || again != shared {
		t.Errorf("an AppRole got %s, and after its token had ended %s", first, again)
	}
	vault("", "operator", "seal")
	if got := fetch(); !strings.Contains(got, "503") {
		t.Errorf("a sealed server gave %s", got)
	}
}
