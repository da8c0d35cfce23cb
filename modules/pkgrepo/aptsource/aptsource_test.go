package aptsource

import (
	"testing"

	"pgregory.net/rapid"
)

func TestParseLine(t *testing.T) {
	for line, want := range map[string]string{
		"deb  [ arch=amd64,arm64 trusted=yes ]\thttp://a.test/x stable main # why\r\n": "deb [arch=amd64,arm64 trusted=yes] http://a.test/x stable main #why",
		"#deb-src file:/srv ./":             "# deb-src file:/srv ./",
		"deb cdrom:[Disc 1 of 2]/ old main": "deb cdrom:[Disc 1 of 2]/ old main",
	} {
		if e, err := ParseLine(line); err != nil || e.String() != want {
			t.Errorf("%q is %q (%v), want %q", line, e, err, want)
		}
	}
	for _, line := range []string{"", "# deb lines go here", "deb http://a.test", "deb [trusted http://a.test s c", "deb a:b s c\ndeb a:c s c"} {
		if _, err := ParseLine(line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func dropping(unwanted Entry) func(Entry) []Entry {
	return func(e Entry) []Entry {
		if e.Overlaps(unwanted) {
			return nil
		}
		return []Entry{e}
	}
}

func TestEditKeepsOtherLines(t *testing.T) {
	f := File{"a.list", "# ours\r\ndeb file:/a/ ./\r\ndeb   file:/b s main"}
	got := f.Edit(dropping(Entry{Type: "deb", URI: "file:/a", Suite: "./"})).Add(Entry{Type: "deb", URI: "file:/c", Suite: "/"})
	if want := "# ours\r\ndeb   file:/b s main\r\ndeb file:/c /\r\n"; got.Text != want {
		t.Errorf("got %q, want %q", got.Text, want)
	}
}

const key = "Signed-By:\n -----BEGIN PGP PUBLIC KEY BLOCK-----\n .\n abc\nX-Name: ours\n"

func TestEditSplitsAParagraph(t *testing.T) {
	f := File{"a.sources", "# ours\nTypes: deb deb-src\nURIs: file:/a\nSuites: old new\nComponents: main\n" + key}
	got := f.Edit(dropping(Entry{Type: "deb-src", URI: "file:/a", Suite: "old"}))
	want := "# ours\nTypes: deb\nURIs: file:/a\nSuites: old new\nComponents: main\n" + key +
		"\nTypes: deb-src\nURIs: file:/a\nSuites: new\nComponents: main\n" + key
	if got.Text != want {
		t.Errorf("got\n%s\nwant\n%s", got.Text, want)
	}
}

func TestEditChangesOnlyItsEntries(t *testing.T) {
	f := File{"a.sources", "Types: deb deb-src\nURIs: file:/a file:/b\nSuites: x y z\nComponents: main\n\nTypes: deb\nURIs: file:/c\nSuites: ./"}
	rapid.Check(t, func(t *rapid.T) {
		var want, got []string
		edited := f.Edit(func(e Entry) []Entry {
			switch rapid.IntRange(0, 3).Draw(t, "edit") {
			case 1:
				return nil
			case 2:
				e.Disabled = true
			case 3:
				e = e.WithOption("arch", "amd64,i386")
			}
			want = append(want, e.String())
			return []Entry{e}
		})
		for _, e := range edited.Entries() {
			got = append(got, e.String())
		}
		if !sameSet(got, want) || len(got) != len(want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzEditWithoutChanges(f *testing.F) {
	f.Add("deb [a=b] x:y s c #d\nTypes: deb\nURIs: a:b\nSuites: c\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []File{{"a.list", text}, {"a.sources", text}} {
			if got := file.Edit(func(e Entry) []Entry { return []Entry{e} }); got != file {
				t.Errorf("%q became %q", text, got.Text)
			}
		}
	})
}
