package alternatives_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	testhost.Need(t, "update-alternatives")
	testhost.Run(t, func(t *testing.T) {
		folders := []string{"/etc/alternatives", "/var/lib/dpkg/alternatives"}
		leadsTo := func(path string) func(*testing.T) {
			return func(t *testing.T) { testhost.Expect(t, "readlink /etc/alternatives/demo || true", path) }
		}
		statetest.Check(t, statetest.Case{
			SLS: `
files: {file.managed: [names: [/srv/a, /srv/ab], contents: x]}
long: {alternatives.install: [name: demo, link: /srv/demo, path: /srv/ab, priority: 50]}
short: {alternatives.install: [name: demo, link: /srv/demo, path: /srv/a, priority: 10]}
demo: {alternatives.set: [path: /srv/a]}
/srv/demo: file.exists
`,
			Folders: folders, Verify: leadsTo("/srv/a"),
			Drift: func(t *testing.T) { testhost.Shell(t, "update-alternatives --remove demo /srv/a") },
		})
		statetest.Check(t, statetest.Case{SLS: "demo: alternatives.auto", Folders: folders, Verify: leadsTo("/srv/ab")})
		testhost.Shell(t, "rm /srv/ab")
		for _, step := range [][2]string{{"/srv/ab", "/srv/a"}, {"/srv/a", ""}} {
			statetest.Check(t, statetest.Case{SLS: "demo: {alternatives.remove: [path: " + step[0] + "]}", Folders: folders, Verify: leadsTo(step[1])})
		}
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		`demo: {alternatives.install: [link: /demo, path: /no/such, priority: 1]}`: "/no/such doesn't exist",
		`demo: {alternatives.set: [path: /no/such]}`:                               "Alternative /no/such for demo doesn't exist",
		`demo: {alternatives.auto: [name: --all]}`:                                 "leading dash",
		`demo: {alternatives.remove: [path: a]}`:                                   "absolute path",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: state})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
