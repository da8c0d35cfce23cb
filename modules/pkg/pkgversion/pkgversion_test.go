package pkgversion

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// pairs returns versions that share a start, since most others differ in their first character.
func pairs(count int, start, rest string) [][2]string {
	pair := rapid.Custom(func(t *rapid.T) [2]string {
		shared, tail := rapid.StringMatching(start).Draw(t, "start"), rapid.StringMatching(rest)
		epoch := rapid.SampledFrom([]string{"", "", "", "", "", "", "0:", "10:"})
		return [2]string{epoch.Draw(t, "epoch") + shared + tail.Draw(t, "a"), epoch.Draw(t, "epoch") + shared + tail.Draw(t, "b")}
	})
	all := make([][2]string, count)
	for seed := range all {
		all[seed] = pair.Example(seed)
	}
	return all
}

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s", program)
	}
}

func TestDebianAgreesWithDpkg(t *testing.T) {
	need(t, "dpkg")
	for _, p := range pairs(600, `[019][01a.~]{0,2}`, `[0019aZ.+~]{0,4}(-[019a.+~]{1,3}){0,2}`) {
		relation := []string{"lt", "eq", "gt"}[Debian(p[0], p[1])+1]
		if out, err := exec.Command("dpkg", "--compare-versions", p[0], relation, p[1]).CombinedOutput(); err != nil {
			t.Errorf("dpkg denies %s %s %s: %s", p[0], relation, p[1], out)
		}
	}
}

func TestRPMAgreesWithRPM(t *testing.T) {
	need(t, "rpm")
	all := slices.Concat(pairs(1000, `[019a][01a.~]{0,2}`, `[0019aZ._+~^]{0,4}`), pairs(1000, `[019a]`, `[01.~^]{0,2}-[019a.~^]{1,3}`))
	var args []string
	for _, p := range all {
		args = append(args, "--eval", fmt.Sprintf("%%{lua:print(rpm.vercmp(%q, %q))}", p[0], p[1]))
	}
	out, err := exec.Command("rpm", args...).Output()
	answers := strings.Fields(string(out))
	if err != nil || len(answers) != len(all) {
		t.Fatalf("rpm gave %d answers: %v", len(answers), err)
	}
	for i, p := range all {
		if got := strconv.Itoa(RPM(p[0], p[1])); got != answers[i] {
			t.Errorf("RPM(%s, %s) = %s; rpm says %s", p[0], p[1], got, answers[i])
		}
	}
}

func TestMatching(t *testing.T) {
	offered := []string{"2.0-1", "1.10-1", "3:0.5-1", "1.2-1"}
	for _, c := range []struct {
		text  string
		rules Rules
		want  string
	}{
		{"", Rules{Order: Debian}, "1.2-1 1.10-1 2.0-1 3:0.5-1"},
		{"1.2", Rules{Order: Debian}, ""},
		{"1.2", Rules{Order: RPM}, "1.2-1"},
		{"1.*", Rules{Order: Debian}, "1.2-1 1.10-1"},
		{">= 1.3, <2.1, !=2.0*", Rules{Order: Debian}, "1.10-1"},
		{"0.5-1", Rules{Order: Debian}, "3:0.5-1"},
		{"0.5-1", Rules{Debian, new(false)}, ""},
		{"<1", Rules{Order: Debian}, ""},
		{"<1", Rules{Debian, new(true)}, "3:0.5-1"},
	} {
		constraint, err := Parse(c.text)
		if got := strings.Join(constraint.Matching(offered, c.rules), " "); err != nil || got != c.want {
			t.Errorf("%q allows %q (%v), want %q", c.text, got, err, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{">=", "=>1", "1,", "1 2", ">1<2"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzOrdersAreAntisymmetric(f *testing.F) {
	f.Add("1:2.0~rc1-1", "2.0^git-1")
	f.Fuzz(func(t *testing.T, a, b string) {
		if Debian(a, b) != -Debian(b, a) || RPM(a, b) != -RPM(b, a) {
			t.Errorf("%q and %q have no order", a, b)
		}
	})
}
