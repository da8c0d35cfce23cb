package cp

import (
	"errors"
	"os"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func TestFunctions(t *testing.T) {
	h, dir := moduletest.NewHost(t, moduletest.Setup{
		Functions: [][]*modules.Func{Functions()}, Grains: value.MapOf("id", "solo"), Settings: value.MapOf("hash_type", "md5"),
		Tree: map[string]string{"docs/a": "", "docs/deep/b": "b", "card": "{{ grains.id }} {{ n }}", "shop/init.sls": "", "shop/till.sls": ""},
	}), t.TempDir()
	short := strings.NewReplacer(dir, "@", h.Config.DataPath("files", "base"), "CACHE")
	positional := function.Positional
	with := func(args function.Args, pairs ...any) function.Args {
		args.Keywords = value.MapOf(pairs...)
		return args
	}
	for _, c := range []struct {
		name string
		args function.Args
		want string
	}{
		{"list_master", function.Keywords("prefix", "docs/d"), "['docs/deep/b']"},
		{"list_master", function.Keywords("saltenv", "other"), "[]"},
		{"list_master_dirs", positional(), "['docs', 'docs/deep', 'shop']"},
		{"list_states", positional(), "['shop', 'shop.till']"},
		{"envs", positional(), "['base']"},
		{"hash_file", positional("salt://docs/a"), "{'hash_type': 'md5', 'hsum': 'd41d8cd98f00b204e9800998ecf8427e'}"},
		{"stat_file", positional("salt://none"), "None"},
		{"is_cached", positional("salt://docs/deep/b"), "''"},
		{"cache_dir", with(positional("salt://docs"), "exclude_pat", "*/a"), "['CACHE/docs/deep/b']"},
		{"is_cached", positional("salt://docs/deep/b"), "'CACHE/docs/deep/b'"},
		{"cache_files", positional("salt://docs/a,salt://none"), "['CACHE/docs/a', False]"},
		{"get_file", positional("salt://none", dir), "''"},
		{"get_file", with(positional("salt://docs/a", dir+"/{{ grains.id }}/"), "makedirs", true, "template", "jinja"), "'@/solo/a'"},
		{"get_dir", positional("salt://docs/deep/", dir), "['@/deep/b']"},
		{"get_url", positional("salt://docs/deep/b", nil), "'b'"},
		{"get_template", with(positional("salt://card", dir+"/card"), "n", 7), "'@/card'"},
		{"get_file_str", positional(dir + "/card"), "'solo 7'"},
	} {
		result, err := h.Call("cp."+c.name, c.args)
		if got := short.Replace(value.Repr(result)); got != c.want || err != nil {
			t.Errorf("cp.%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
	if got, err := h.Call("cp.get_file", positional("salt://card", dir+"/no/parent")); got != value.Bool(false) || !errors.Is(err, modules.Exit(1)) {
		t.Errorf("without a folder: %v, %v", got, err)
	}
	if info, err := os.Stat(dir + "/card"); err != nil || info.Mode() != 0o600 {
		t.Errorf("a rendered template is not private: %v, %v", info, err)
	}
}
