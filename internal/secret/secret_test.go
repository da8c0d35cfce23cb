package secret_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/json"
	"brine/internal/pack"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/internal/yaml"
)

func TestFind(t *testing.T) {
	pillar := value.MapOf(
		"db", value.MapOf("rootPassword", "alpha", "port", 5432, "password_file", "/etc/db.pw"),
		"urls", "postgres://app:gamma@db/x http://host:80/a@b",
		"Private-Key", []string{"beta"},
		"secrets", value.MapOf("pin", 123456, "on", true),
	)
	got := secret.Keys{"password", "secret", "private_key"}.Find(pillar)
	if want := []string{"123456", "alpha", "beta", "gamma"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestText(t *testing.T) {
	masker := secret.NewMasker([]string{"abc", "walrus", "walrus-and-more", "first line\nsecond line\n"})
	for text, want := range map[string]string{
		"abc stays":                "abc stays",
		"a walrus-and-more walrus": "a X X",
		"  second line":            "  X",
		"d2FscnVz":                 "X",
		"@@ -1,2 +1,2 @@\n-port=1\n-password=old\n+port=2\n+password=walrus\n": "@@ -1,2 +1,2 @@\n-port=1\n-password=X\n+port=2\n+password=X\n",
		"@@ -1 +1 @@\n-bare-old\n+walrus\n":                                    "@@ -1 +1 @@\n-X\n+X\n",
		"@@ -1,2 +1,2 @@\n-key: old\n same\n+key: walrus\n":                    "@@ -1,2 +1,2 @@\n-key: X\n same\n+key: X\n",
	} {
		if got := strings.ReplaceAll(masker.Text(text), secret.Mask, "X"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestKeysStayDistinct(t *testing.T) {
	results := value.MapOf("echo first-secret", 1, "echo other-secret", 2, "changes", 3)
	masked := secret.NewMasker([]string{"first-secret", "other-secret", "changes"}).Value(results).(*value.Map)
	if masked.Len() != 3 || !masked.Has("changes") || strings.Contains(value.Repr(masked), "secret") {
		t.Errorf("got %s", value.Repr(masked))
	}
}

func TestPackedNumber(t *testing.T) {
	masked, err := secret.NewMasker([]string{"123456"}).Packed(pack.Of(value.Of([]int{123456, 7}))).Unpack()
	if got := value.Repr(masked); err != nil || got != "['**********', 7]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestNoSerializedFormShowsASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "Q" + rapid.StringMatching(`[a-z'"\\é:#-]{0,12}`).Draw(t, "middle") + "ZZZZ"
		asJSON, _ := json.Dump(value.String(text), json.Style{ASCII: true})
		asYAML, _ := yaml.Dump(value.String(text), yaml.Style{})
		for _, form := range []string{text, asJSON, asYAML, value.Repr(value.String(text))} {
			if masked := secret.NewMasker([]string{text}).Text(form); strings.Contains(masked, "ZZZZ") {
				t.Fatalf("%q shows as %q", text, masked)
			}
		}
	})
}
