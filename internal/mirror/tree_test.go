package mirror

import (
	"strings"
	"testing"
)

func FuzzParseTree(f *testing.F) {
	id := strings.Repeat("\x01", 20)
	f.Add([]byte("100644 a b\x00" + id + "40000 ..\x00" + id + "120000 x/y\x00" + id))
	f.Add([]byte("100644 short\x00\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := parseTree(data, len(id))
		for name, entry := range entries {
			if name == "" || name == ".." || strings.ContainsAny(name, "/\x00") || len(entry.id) != 2*len(id) {
				t.Errorf("it took the entry %q: %v", name, entry)
			}
		}
	})
}
