package yumrepo

import "testing"

const sample = "\ufeff# head\r\n[one]\r\nname = One\r\n#mirrorlist=x\r\ngpgkey=a\r\n  b\r\n\r\n# about two\r\n[two]\r\nname=Two"

func TestEditsKeepTheRest(t *testing.T) {
	f := Parse(sample)
	one := f.Section("one")
	if got := one.Get("gpgkey"); got != "a\nb" {
		t.Errorf("gpgkey is %q", got)
	}
	one.Set("name", "One")
	one.Set("gpgkey", "")
	f.Section("two").Set("baseurl", "u\n\n[v]")
	want := "\ufeff# head\r\n[one]\r\nname = One\r\n#mirrorlist=x\r\n\r\n# about two\r\n[two]\r\nname=Two\r\nbaseurl=u\r\n [v]\r\n"
	if got := f.String(); got != want || len(Parse(got).Sections()) != 2 {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRemoveKeepsTheNextOnesComment(t *testing.T) {
	f := Parse(sample)
	f.Remove(f.Section("one"))
	if got, want := f.String(), "\ufeff# head\r\n\r\n# about two\r\n[two]\r\nname=Two"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAdd(t *testing.T) {
	f := Parse("")
	s := f.Add("new")
	s.SetComments([]string{"#a", "b"})
	s.Set("name", "New")
	if got, want := f.String(), "[new]\nname=New\n# a\n# b\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Parse(text).String(); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
