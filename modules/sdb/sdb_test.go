package sdb_test

import (
	"slices"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/vault/vaulttest"
	"brine/modules"
	"brine/modules/config"
	"brine/modules/moduletest"
	"brine/modules/sdb"
)

var functions = [][]*modules.Func{sdb.Functions(), config.Functions()}

func TestProfiles(t *testing.T) {
	t.Setenv("SDB_COLOUR", "teal")
	moduletest.Templates(t, moduletest.Setup{
		Functions: functions,
		Settings:  value.MapOf("osenv", value.MapOf("driver", "env"), "kv", value.MapOf("driver", "etcd")),
		Pillar:    value.MapOf("mine", value.MapOf("driver", "env"), "colour", "sdb://mine/SDB_COLOUR"),
	}, [][2]string{
		{"{{ salt.sdb.get('plain') }} {{ salt.sdb.get([1]) }}", "plain [1]"},
		{"{{ salt.sdb.get('sdb://osenv/SDB_COLOUR') }} {{ salt.sdb.get('sdb://osenv/SDB_UNSET') }}", "teal None"},
		{"{{ salt.config.get('colour') }}", "teal"},
		{"{{ salt.sdb.get('plain', strict=True) }}", "error: sdb://PROFILE/KEY"},
		{"{{ salt.sdb.get('sdb://osenv') }}", "error: sdb://PROFILE/KEY"},
		{"{{ salt.sdb.get('sdb://other/a') }}", "error: no sdb profile other"},
		{"{{ salt.sdb.get('sdb://kv/a') }}", "error: Brine has env and vault"},
	})
}

func TestVault(t *testing.T) {
	address, _ := vaulttest.Start(t)
	setup := moduletest.Setup{Functions: functions, Settings: value.MapOf("v", value.MapOf("driver", "vault"),
		"vault", value.MapOf("url", address, "auth", value.MapOf("method", "token", "token", "root")))}
	moduletest.Templates(t, setup, [][2]string{
		{"{{ salt.sdb.get('sdb://v/secret/shared/motto') }} {{ salt.sdb.get('sdb://v/secret/shared?motto') }}", "measure-twice measure-twice"},
		{"{{ salt.sdb.get('sdb://v/secret/shared?other') }} {{ salt.sdb.get('sdb://v/secret/none/motto') }}", "None None"},
		{"{{ salt.sdb.get('sdb://v/secret/shared') }}", "{'motto': 'measure-twice'}"},
	})
	var secrets []string
	h := moduletest.NewHost(t, setup)
	h.Learn = func(found []string) { secrets = found }
	if _, err := h.Call("sdb.get", function.Positional("sdb://v/secret/shared/motto")); err != nil || !slices.Contains(secrets, "measure-twice") {
		t.Errorf("the secrets are %v (%v)", secrets, err)
	}
}
