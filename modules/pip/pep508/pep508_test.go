package pep508

import (
	"fmt"
	"strings"
	"testing"
)

func TestVersionsAreOrdered(t *testing.T) {
	ordered := strings.Fields("0.9 1.0.dev1 1.0a1.dev1 1.0a1 1.0-beta.2 1.0b2.post1 1.0rc1 1.0 1.0.post1.dev1 1.0-1 1.0.1 1.10 1!0.1")
	for i := 1; i < len(ordered); i++ {
		older, _ := parseVersion(ordered[i-1])
		if newer, valid := parseVersion(ordered[i]); !valid || older.compare(newer) >= 0 {
			t.Errorf("%s is not before %s", ordered[i-1], ordered[i])
		}
	}
}

func TestAllows(t *testing.T) {
	for _, c := range []struct{ requirement, allowed, refused string }{
		{"django >=1.11.6, <= 1.11.12", "1.11.6 1.11.12 1.11.12+ours", "1.11.5 1.11.13 1.11.6rc1"},
		{"a==1.0", "1 1.0.0 v1.0 1.0+ours", "1.0.1 1.0.post1 odd"},
		{"a (==1.1.*,!=1.1.3)", "1.1 1.1.9 1.1a1", "1.10 1.1.3"},
		{"a~=2.2.1", "2.2.1 2.2.9", "2.3 2.2"},
		{"a<2", "1.9 1.9rc1", "2.0rc1 2"},
		{"a>1.7", "1.7.1", "1.7 1.7.post2 1.7+ours"},
		{"a===odd", "odd", "1"},
	} {
		r, err := Parse(c.requirement)
		for versions, want := range map[string]bool{c.allowed: true, c.refused: false} {
			for version := range strings.FieldsSeq(versions) {
				if err != nil || r.Allows(version) != want {
					t.Errorf("%s allows %s: want %t (%v)", c.requirement, version, want, err)
				}
			}
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"a[x, y]>=1; os_name=='posix'":              "{a [x y] [{>= 1}]  os_name=='posix'}",
		"a @ https://h.example/a.zip#sha256=0":      "{a [] [] https://h.example/a.zip }",
		"git+ssh://git@h.example/a.git@v1#egg=a[x]": "{a [x] [] git+ssh://git@h.example/a.git@v1 }",
		"a_b-1.0-py3-none-any.whl":                  "{a_b [] [{== 1.0}] a_b-1.0-py3-none-any.whl }",
		"./project":                                 "{ [] [] ./project }",
	} {
		if r, err := Parse(text); err != nil || fmt.Sprint(r) != want {
			t.Errorf("%s: got %v, %v", text, r, err)
		}
	}
}

func TestApplies(t *testing.T) {
	variables := map[string]string{"python_version": "3.11", "os_name": "posix"}
	for marker, want := range map[string]bool{
		`python_version < "3.9"`: false, `"3.9" < python_version`: true, `os_name != "nt" and extra == "A_b"`: true, `extra == "c"`: false,
		`os_name == "posix" or os_name == "nt" and extra == "c"`: true, `(os_name == "posix" or os_name == "nt") and extra == "c"`: false,
		`os_name not in "posix java"`: false, `ghost == "1"`: true, `(`: true,
	} {
		if (Requirement{Marker: marker}).Applies(variables, "a-b") != want {
			t.Errorf("%s: want %t", marker, want)
		}
	}
}

// A requirement's clauses, spelt out again, mean the same.
func FuzzParse(f *testing.F) {
	f.Add("a[x]~=1.0,!=1.2.*; (os_name in 'nt' or extra == 'x')", "1!1.0rc1.post2.dev3+x")
	f.Fuzz(func(t *testing.T, text, version string) {
		r, err := Parse(text)
		if r.Applies(nil, ""); err != nil || r.URL != "" {
			return
		}
		again := "a "
		for _, c := range r.Clauses {
			again += c.Operator + " " + c.Version + ","
		}
		if other, err := Parse(again); err != nil || other.Allows(version) != r.Allows(version) {
			t.Errorf("%q and %q differ on %q: %v", text, again, version, err)
		}
	})
}
