package pattern

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		glob, text string
		want       bool
	}{
		{"web*", "web1.example.com", true},
		{"web*", "Web1", false},
		{"*", "", true},
		{"*.conf", ".hidden/a\n.conf", true},
		{"*ab", "aab", true},
		{"a?c", "aéc", true},
		{"a?c", "a\xffc", true},
		{"a?", "a", false},
		{"web[1-3]", "web2", true},
		{"web[!1-3]", "web2", false},
		{"[^a]", "^", true},
		{"[]a]", "]", true},
		{"[a-]", "-", true},
		{"[z-a]", "z", false},
		{"a[b", "a[b", true},
		{`\*`, `\x`, true},
		{strings.Repeat("*a", 50) + "b", strings.Repeat("a", 500), false},
	} {
		if got := Match(c.glob, c.text); got != c.want {
			t.Errorf("%.20q on %.20q: got %t", c.glob, c.text, got)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("w*b?[!a-c]", "web1d")
	f.Fuzz(func(t *testing.T, glob, text string) {
		got := Match(glob, text)
		// Go's globs differ in these, and may split a character.
		if all := glob + text; strings.ContainsAny(all, `/\[`) || strings.ContainsFunc(all, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return
		}
		if want, _ := path.Match(glob, text); got != want {
			t.Fatalf("got %t", got)
		}
	})
}

func BenchmarkGlobOn9000(b *testing.B) {
	ids := make([]string, 9000)
	for i := range ids {
		ids[i] = fmt.Sprintf("web%d.dc%d.example.com", i, i%5)
	}
	for b.Loop() {
		glob := CompileGlob("web*.dc[12].*")
		for _, id := range ids {
			glob.Match(id)
		}
	}
}
