package deb822

import (
	"slices"
	"testing"
)

func TestGet(t *testing.T) {
	all := slices.Collect(Paragraphs("# note: no field\nA: 1\nlist: x\n# y\n z\n\r\n\nA: 2"))
	if len(all) != 3 || all[0].Get("a") != "1" || all[0].Get("List") != "x\n z" || all[0].Get("# note") != "" || all[2].Get("A") != "2" {
		t.Errorf("read %q", all)
	}
}

func TestWith(t *testing.T) {
	for _, c := range []struct {
		before      Paragraph
		name, value string
		want        Paragraph
	}{
		{"", "A", "1", "A: 1\n"},
		{"A: 1", "B", "2", "A: 1\nB: 2\n"},
		{"A: 1\r\n\r\n", "B", "2", "A: 1\r\nB: 2\r\n\r\n"},
		{"A: 1\n# why\n 2\nB: 3\n", "A", "4", "A: 4\n# why\nB: 3\n"},
		{"A: 1\nB: 2\n\n", "B", "", "A: 1\n\n"},
		{"a:1\n", "A", "1", "a:1\n"},
	} {
		if got := c.before.With(c.name, c.value); got != c.want {
			t.Errorf("%q with %s=%s is %q, want %q", c.before, c.name, c.value, got, c.want)
		}
	}
}

func FuzzParagraphs(f *testing.F) {
	f.Add("A: 1\n b\n#c\n\n\nD:")
	f.Fuzz(func(t *testing.T, text string) {
		var whole Paragraph
		for p := range Paragraphs(text) {
			whole += p
			if got := p.With("A", "new").Get("A"); got != "new" && got[:min(len(got), 4)] != "new\n" && got[:min(len(got), 4)] != "new\r" {
				t.Errorf("%q holds %q after an edit", p, got)
			}
		}
		if string(whole) != text {
			t.Errorf("%q came back as %q", text, whole)
		}
	})
}
