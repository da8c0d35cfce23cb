package file_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

// A trial is a statetest.Case in a temporary folder, for which @ stands. The scripts run there.
type trial struct {
	before string // a script
	sls    string
	tree   map[string]string
	pillar *value.Map
	drift  string // a script
	look   string // a script, whose words must be those of want
	want   string
}

func (tr trial) prepare(t *testing.T) (c statetest.Case, dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "t")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	run := func(t *testing.T, script string) string {
		t.Helper()
		return testhost.Shell(t, "umask 022; cd "+dir+"\n"+strings.ReplaceAll(script, "@", dir))
	}
	run(t, tr.before)
	c = statetest.Case{SLS: strings.ReplaceAll(strings.ReplaceAll(tr.sls, "\t", ""), "@", dir), Tree: tr.tree, Pillar: tr.pillar, Folders: []string{dir}}
	c.Verify = func(t *testing.T) {
		t.Helper()
		if got := strings.Join(strings.Fields(run(t, tr.look)), " "); got != tr.want {
			t.Errorf("%s\ngot  %s\nwant %s", tr.look, got, tr.want)
		}
	}
	if tr.drift != "" {
		c.Drift = func(t *testing.T) { run(t, tr.drift) }
	}
	return c, dir
}

// check holds the trial to the contract, and returns the first changes of each state.
func (tr trial) check(t *testing.T) map[string]string {
	t.Helper()
	c, dir := tr.prepare(t)
	changes := map[string]string{}
	for _, result := range statetest.Check(t, c) {
		changes[result.ID] = strings.ReplaceAll(value.Repr(result.Changes), dir, "@")
	}
	return changes
}

// refuses checks that the trial's one state fails with this comment, also in a dry run, and reports no changes.
func (tr trial) refuses(t *testing.T, comment string) {
	t.Helper()
	c, _ := tr.prepare(t)
	for _, results := range []statetest.Results{statetest.DryRun(t, c), statetest.Apply(t, c)} {
		if r := results[0]; !r.Failed || r.Changed() || !strings.Contains(r.Comment, comment) {
			t.Errorf("%s\ngot %v; want a failure with %q", tr.sls, r, comment)
		}
	}
	c.Verify(t)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const listing = "find . -mindepth 1 | LC_ALL=C sort"
