package config_test

import (
	"slices"
	"strings"
	"testing"

	"brine/internal/config"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func load(t *testing.T, role config.Role, files map[string]string) (*config.Config, []config.Unknown, error) {
	t.Helper()
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, files)
	return config.Load(role, dir)
}

func TestIncludesMergeInOrderAndReplaceTheMainFile(t *testing.T) {
	c, _, err := load(t, config.Master, map[string]string{
		"master":                "\ufefffile_roots: {base: [/main]}\r\ninclude: more/*.yaml\r\ntimeout: 7",
		"master.d/10.conf":      "file_roots: {base: [/early]}",
		"master.d/20.conf":      "file_roots: {base: [/late]}\ninclude: ../nested",
		"master.d/30.conf.bak":  "file_roots: {base: [/ignored]}",
		"master.d/.hidden.conf": "[",
		"master.d/empty.conf":   "# nothing",
		"nested":                "ret_port: 1",
		"more/groups.yaml":      "nodegroups: {trees: älder}",
	})
	if err != nil {
		t.Fatal(err)
	}
	got := []string{value.Repr(c.Map("file_roots")), c.Text("timeout"), c.Text("ret_port"), value.Repr(c.Map("nodegroups"))}
	if want := []string{"{'base': ['/early', '/late']}", "7", "1", "{'trees': 'älder'}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRootDirIsPutBeforePathsOnce(t *testing.T) {
	c, _, err := load(t, config.Minion, map[string]string{"minion": "root_dir: /m/a\ncachedir: /m/a/cache"})
	if err != nil {
		t.Fatal(err)
	}
	if c.Text("pki_dir") != "/m/a/etc/salt/pki/minion" || c.DataPath("jobs") != "/m/a/cache/brine/jobs" {
		t.Errorf("pki_dir is %s, and the data are in %s", c.Text("pki_dir"), c.DataPath("jobs"))
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for content, want := range map[string]string{
		"a: 1\nret_port: many":        "master:2: ret_port: expected integer",
		"open_mode: true":             "master:1: open_mode: Brine does not have this feature",
		"job_cache: false":            "master:1: job_cache: Brine does not have this feature",
		"hash_type: crc":              "master:1: hash_type: Brine takes md5",
		"file_roots:":                 "master:1: file_roots: has no value",
		"log_file: udp://logs:514":    "master:1: log_file: Brine logs to a file",
		"a: 1\n\tb: 2":                "master:2",
		"- a list":                    "master:1: expected settings",
		"include: master":             "include each other",
		"timeout: x\nauto_accept: 3x": "master:2: auto_accept",
	} {
		if _, _, err := load(t, config.Master, map[string]string{"master": content}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func TestOnlyUnknownSettingsAreReported(t *testing.T) {
	_, unknown, err := load(t, config.Master, map[string]string{
		"master": "worker_threads: 9\nzmq_backlog: 1\nopen_mode: false\nauto_acept: true\nour_colour: red",
	})
	if err != nil || len(unknown) != 2 || unknown[0].Guess != "auto_accept" || unknown[0].Pos.Line != 4 || unknown[1].Guess != "" {
		t.Errorf("got %v, %v", unknown, err)
	}
}
