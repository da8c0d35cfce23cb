package engine

import (
	"strings"
	"testing"

	"brine/internal/value"
)

// FuzzParseSlot checks that no text crashes the parser, and that any text comes through quoted.
func FuzzParseSlot(f *testing.F) {
	for _, seed := range []string{`a, b=[1, (2)]).c ~ d`, `'it\'s'`, `"open`, `\`, `]))`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parseSlot("__slot__:salt:test.arg(" + text)
		quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
		s, ok := parseSlot("__slot__:salt:test.arg(" + quoted + ", key = " + quoted + ").a.b ~ end")
		if !ok || s.args.Positional[0] != value.String(text) || s.args.Keywords.At("key") != value.String(text) || s.path != "a.b" || s.suffix != "end" {
			t.Errorf("got %+v", s)
		}
	})
}
