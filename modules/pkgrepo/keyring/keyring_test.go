package keyring

import (
	"strings"
	"testing"
)

func TestParseIDs(t *testing.T) {
	ids, err := ParseIDs([]string{"0x1234abcd", "1234 ABCD", "305441741", "12345678"})
	if got := strings.Join(ids, " "); err != nil || got != "1234ABCD 1234ABCD 1234ABCD 12345678" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, text := range []string{"", "ABCD", "1234ABCD&op=index"} {
		if _, err := ParseIDs([]string{text}); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	// An Ed25519 key packet with a user id.
	f.Add("\xc6\x33\x04\x00\x00\x00\x01\x16\x09\x2b\x06\x01\x04\x01\xda\x47\x0f\x01\x01\x07\x40" + strings.Repeat("k", 32) + "\xcd\x02me")
	f.Fuzz(func(t *testing.T, content string) {
		ring, _ := Parse(content)
		for _, name := range []string{"a.gpg", "a.asc"} {
			if again, err := Parse(ring.Content(name)); err != nil || !again.Covers(ring) {
				t.Errorf("%s lost keys of %q: %v", name, content, err)
			}
		}
	})
}
