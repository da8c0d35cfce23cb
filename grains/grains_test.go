package grains

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"brine/internal/config"
	"brine/internal/value"
)

func configWith(t *testing.T, file string, settings ...any) *config.Config {
	dir := hostWith(t, map[string]string{"grains": file})
	return config.New(config.Minion, value.MapOf("config_dir", string(dir))).With(settings...)
}

func mustLoad(t *testing.T, c *config.Config) *value.Map {
	t.Helper()
	grains, err := Load(c)
	if err != nil {
		t.Fatal(err)
	}
	return grains
}

func TestStaticGrains(t *testing.T) {
	c := configWith(t, "os: Mine\nsite: {room: 1, desk: 2}\n", "grains", value.MapOf("site", value.MapOf("room", 3)))
	expect(t, mustLoad(t, c), map[string]string{"os": "Mine", "site": "{'room': 3}", "kernel": "Linux"})
	expect(t, mustLoad(t, c.With("grains_deep_merge", true)), map[string]string{"site": "{'room': 3, 'desk': 2}"})
}

func TestBlacklist(t *testing.T) {
	grains := mustLoad(t, configWith(t, "", "grains_blacklist", []string{"pid", "*_gw", `ipv\d`}))
	for name, want := range map[string]bool{"pid": false, "ip4_gw": false, "ipv6": false, "ip_interfaces": true} {
		if grains.Has(name) != want {
			t.Errorf("%s: there is %v", name, !want)
		}
	}
}

func TestBrokenFileIsRefusedAndKept(t *testing.T) {
	for _, content := range []string{"a: [1\n", "- a\n"} {
		c := configWith(t, content)
		if _, err := Load(c); err == nil || !strings.Contains(err.Error(), "grains:") {
			t.Errorf("%q: %v", content, err)
		}
		err := EditFile(c, func(static *value.Map) error { static.Set("b", nil); return nil })
		if after, _ := os.ReadFile(FilePath(c)); err == nil || string(after) != content {
			t.Errorf("%q became %q (%v)", content, after, err)
		}
	}
}

func TestEditorsTakeTurns(t *testing.T) {
	c := configWith(t, "")
	var editors sync.WaitGroup
	for i := range 10 {
		editors.Go(func() {
			if err := EditFile(c, func(static *value.Map) error { static.Set("g"+strconv.Itoa(i), nil); return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	if static, err := readStatic(c); err != nil || static.Len() != 10 {
		t.Error(value.Repr(static), err)
	}
}

func BenchmarkLoad(b *testing.B) {
	c := config.New(config.Minion, value.MapOf("config_dir", b.TempDir()))
	for b.Loop() {
		if _, err := Load(c); err != nil {
			b.Fatal(err)
		}
	}
}
