package highstate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"brine/internal/plan"
	"brine/modules/moduletest"
)

// steps lists the actions and IDs of a plan or a drift.
func (s site) steps(function string) string {
	s.Helper()
	report, err := plan.Read(call(s, s.host, function))
	if err != nil {
		s.Fatal(err)
	}
	var words []string
	for _, step := range report.Steps {
		words = append(words, string(step.Action)+" "+step.ID)
	}
	return strings.Join(words, ", ")
}

func TestRepeatedAppliesWriteNothing(t *testing.T) {
	s := newSite(t, nil)
	apply := func() os.FileInfo {
		for _, id := range []string{"one", "two"} {
			call(t, s.host, "state.single", "fun", "file.managed", "name", s.dir+"/"+id, "contents", id)
		}
		info, err := os.Stat(s.host.Config.DataPath("memory", "runs"))
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	if first, second := apply(), apply(); !os.SameFile(first, second) || first.ModTime() != second.ModTime() {
		t.Error("the memory was written again")
	}
	if _, err := os.Stat(s.host.Config.Path("pki_dir")); err == nil {
		t.Error("a minion without a master was given an identity")
	}
}

func TestDriftFollowsTheLastApplyOfAThing(t *testing.T) {
	s := newSite(t, nil)
	for _, contents := range []string{"a", "b", "a"} {
		call(t, s.host, "state.single", "fun", "file.managed", "name", s.dir+"/sub/file", "contents", contents, "makedirs", true)
		equal(t, s.steps("state.drift"), "")
	}
	s.run("gone: {file.absent: [name: $D/sub]}")
	equal(t, s.steps("state.drift"), "")
	moduletest.WriteFiles(t, s.dir, tree{"sub/file": ""})
	equal(t, s.steps("state.drift"), "remove gone")
}

func TestDriftOutlivesARefusedRemoval(t *testing.T) {
	s := newSite(t, tree{"data/db/file": ""})
	call(t, s.host, "state.single", "fun", "file.managed", "name", s.dir+"/data/db/file", "contents", "a", "protect", true)
	equal(t, summary(s.run(remove)), "x!")
	moduletest.WriteFiles(t, s.dir, tree{"data/db/file": "b"})
	equal(t, s.steps("state.drift"), "update "+s.dir+"/data/db/file")
}

func TestDriftLeavesOutWhatDescribesNoCondition(t *testing.T) {
	s := newSite(t, nil)
	equal(t, summary(s.run(`
conf: {file.managed: [name: $D/conf, contents: a]}
reaction: {cmd.wait: [name: 'true', watch: [conf]]}
once: {cmd.run: [name: touch $D/made, creates: $D/made]}
scratch: {file.managed: [name: $D/scratch, contents: a]}
tidy: {file.absent: [name: $D/scratch]}
broken: {file.managed: [name: $D/no/folder]}
`)), "conf+ reaction+ once+ scratch+ tidy+ broken!")
	equal(t, s.steps("state.drift"), "")
	moduletest.WriteFiles(t, s.dir, tree{"conf": "b"})
	if err := os.Remove(s.dir + "/made"); err != nil {
		t.Fatal(err)
	}
	equal(t, s.steps("state.drift"), "update conf, run once")
}

func BenchmarkApplyWithoutChanges(b *testing.B) {
	s := newSite(b, nil)
	var sls strings.Builder
	for i := range 500 {
		fmt.Fprintf(&sls, "$D/%d: {file.managed: [contents: text %[1]d, mode: '0644']}\n", i)
	}
	s.run(sls.String())
	for b.Loop() {
		s.run(sls.String())
	}
}

func TestDriftKeepsTheOrderOfARequisiteOnAnSLS(t *testing.T) {
	dir := t.TempDir()
	s := site{t, newHost(t, moduletest.Setup{Tree: tree{
		"files.sls":  "file: {file.managed: [name: " + dir + "/sub/file]}",
		"folder.sls": "include: [files]\nfolder: {file.directory: [name: " + dir + "/sub, require_in: [sls: files]]}",
	}}), dir}
	equal(t, summary(call(t, s.host, "state.apply", "mods", "folder")), "folder+ file+")
	if err := os.RemoveAll(dir + "/sub"); err != nil {
		t.Fatal(err)
	}
	equal(t, s.steps("state.drift"), "create folder, create file")
}
