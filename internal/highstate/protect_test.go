package highstate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

// site is a host with a folder for which $D stands in states.
type site struct {
	testing.TB
	host *modules.Host
	dir  string
}

func newSite(t testing.TB, files tree) site {
	s := site{t, newHost(t, moduletest.Setup{}), t.TempDir()}
	moduletest.WriteFiles(t, s.dir, files)
	return s
}

func (s site) run(sls string, keywords ...any) value.Value {
	s.Helper()
	return call(s, s.host, "state.template_str", append(keywords, "tem", strings.ReplaceAll(sls, "$D", s.dir))...)
}

const (
	guard   = "guard: {file.managed: [name: $D/data/db/file, protect: True]}\n"
	release = "guard: {file.managed: [name: $D/data/db/file, protect: False]}\n"
	remove  = "x: {file.absent: [name: $D/data]}\n"
)

func TestProtectStopsEveryWayOfRemoving(t *testing.T) {
	for name, state := range map[string]string{
		"itself":          "file.absent: [name: $D/data/db/file]",
		"a folder above":  "file.absent: [name: $D/data/]",
		"through a link":  "file.absent: [name: $D/alias/db]",
		"clean":           "file.directory: [name: $D/data, clean: True]",
		"a link on it":    "file.symlink: [name: $D/data/db/file, target: /, force: True]",
		"a link above":    "file.symlink: [name: $D/data, target: /, force: True]",
		"a folder on it":  "file.directory: [name: $D/data/db/file, force: True]",
		"moved away":      "file.rename: [name: $D/moved, source: $D/data]",
		"a copy above":    "file.copy: [name: $D/data, source: $D/other, force: True]",
		"with check_cmd":  "file.absent: [name: $D/data, check_cmd: ['true']]",
		"in parallel":     "file.absent: [name: $D/data, parallel: True]",
		"its own release": "file.absent: [name: $D/data, protect: False]",
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, tree{"data/db/file": "kept", "other/file": ""})
			if err := os.Symlink("data", filepath.Join(s.dir, "alias")); err != nil {
				t.Fatal(err)
			}
			equal(t, summary(s.run(guard)), "guard")
			for _, test := range []bool{true, false} {
				results := s.run("x: {"+state+"}", "test", test)
				equal(t, summary(results), "x!")
				contains(t, field(results, "x", "comment"), "data/db/file, which the state 'guard' has protected")
			}
			content, _ := os.ReadFile(filepath.Join(s.dir, "data/db/file"))
			equal(t, string(content), "kept")
		})
	}
}

func TestProtectInADryRunHoldsForThatRunAlone(t *testing.T) {
	s := newSite(t, tree{"data/db/file": ""})
	equal(t, summary(s.run(guard+remove, "test", true)), "guard x!")
	equal(t, summary(s.run(remove, "test", true)), "x?")
	s.run(guard)
	equal(t, summary(s.run(release+remove, "test", true)), "guard x?")
	equal(t, summary(s.run(remove)), "x!")
	equal(t, summary(s.run(release+remove)), "guard x+")
}

func TestAStateReleasesWhatItRemoves(t *testing.T) {
	s := newSite(t, tree{"data/db/file": ""})
	s.run(guard)
	contains(t, value.Repr(call(t, s.host, "state.list_protected")), "'state': 'guard'")
	equal(t, summary(s.run("first: {test.succeed_with_changes: [prereq: [x]]}\nx: {file.absent: [name: $D/data/db/file, protect: False]}")), "first+ x+")
	equal(t, value.Repr(call(t, s.host, "state.list_protected")), "[]")
}

func TestProtectNeedsNoConfigFolder(t *testing.T) {
	s := newSite(t, tree{"data/db/file": ""})
	s.host.Config = s.host.Config.With("config_dir", s.dir+"/etc/salt")
	equal(t, summary(s.run(guard)), "guard")
	equal(t, summary(s.run(remove)), "x!")
}

func TestProtectRefusesWhatItCannotHonour(t *testing.T) {
	s := newSite(t, tree{"data/db/file": ""})
	contains(t, field(s.run("x: {test.nop: [protect: True]}"), "x", "comment"), "test.nop is none")
	equal(t, summary(s.run("x: {file.exists: [name: $D, protect: [1]]}")), "x!")
	moduletest.WriteFiles(t, s.host.Config.Path("config_dir"), tree{"protected.json": `{"format": 9}`})
	contains(t, field(s.run(remove), "x", "comment"), "cannot tell what is protected", "format 9")
}

func TestProtectStopsAForcedClone(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	s := newSite(t, tree{"data/db/file": ""})
	equal(t, summary(s.run(guard+`origin: {cmd.run: [name: 'git init -q -b main $D/origin && git -C $D/origin -c user.name=a -c user.email=a@b commit -q --allow-empty -m a']}`)), "guard origin+")
	contains(t, field(s.run("x: {git.latest: [name: $D/origin, target: $D/data, force_clone: True]}"), "x", "comment"), "has protected")
}
