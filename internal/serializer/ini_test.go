package serializer

import (
	"strings"
	"testing"

	"brine/internal/source"
	"brine/internal/value"
)

func TestBadININamesItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"a = 1\n":             "f:1: expected [SECTION]",
		"[s]\r\n\r\nword\r\n": "f:3: expected [SECTION]",
		"[s]\na = 1\nA = 2\n": "f:3: the option a",
		"[s]\n[s]\n":          "f:2: the section s",
	} {
		if _, err := readINI(source.Text{File: "f", Content: content}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", content, err, want)
		}
	}
}

func FuzzINISurvivesWritingAndReading(f *testing.F) {
	f.Add("\ufeff[DEFAULT]\r\nd = 1\r\n; note\r\n[s]\r\nKey: a=b\r\n  more\r\n\r\n  and more\r\n[t]\r\nd=%(x)s")
	f.Fuzz(func(t *testing.T, content string) {
		first, err := readINI(source.Text{Content: content})
		if err != nil {
			return
		}
		written, err := writeINI(first, nil)
		if err != nil {
			t.Fatal(err)
		}
		if second, err := readINI(source.Text{Content: written}); err != nil || !value.Equal(first, second) {
			t.Errorf("%s became %s (%v)", value.Repr(first), value.Repr(second), err)
		}
	})
}
