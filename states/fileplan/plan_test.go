package fileplan

import (
	"errors"
	"os"
	"testing"

	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/states"
)

func setUp(t *testing.T, files map[string]string) (c *states.Context, dir string) {
	dir = t.TempDir()
	moduletest.WriteFiles(t, dir, files)
	return &states.Context{Host: moduletest.NewHost(t, moduletest.Setup{}), Forecast: &states.Forecast{}}, dir
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestConfinedStepsDoNotFollowALinkThatCameLater(t *testing.T) {
	for name, step := range map[string]func(*Plan, Entry){
		"write":  func(p *Plan, e Entry) { must(p.File(File{Path: e.Path, Content: Text("new")})) },
		"chmod":  func(p *Plan, e Entry) { p.SetPerms(e, Perms{Mode: "0666"}) },
		"remove": (*Plan).Remove,
	} {
		c, dir := setUp(t, map[string]string{"top/sub/f": "", "out/f": "theirs"})
		before := must(os.Stat(dir + "/out/f"))
		plan := New(c)
		plan.Confine(dir + "/top")
		step(plan, must(plan.Lstat(dir+"/top/sub/f")))
		if err := errors.Join(os.RemoveAll(dir+"/top/sub"), os.Symlink("../out", dir+"/top/sub")); err != nil {
			t.Fatal(err)
		}
		_, err := plan.Run()
		if after := must(os.Stat(dir + "/out/f")); err == nil || !os.SameFile(before, after) || after.Mode() != before.Mode() {
			t.Errorf("%s reached outside: %v", name, err)
		}
	}
}

func TestOnlyWhatHappenedIsReported(t *testing.T) {
	c, dir := setUp(t, map[string]string{"f": "old"})
	plan := New(c)
	must(plan.File(File{Path: dir + "/f", Content: Text("new"), BackupSuffix: ".bak"}))
	plan.Report("first", true)
	plan.Do(func() error { return errors.New("fault") })
	plan.Report("second", true)
	change := plan.Change("would", "did")
	outcome, err := change.Apply()
	if got := value.Repr(outcome.Changes); err == nil || got != "{'first': True}" || change.Predicted.Len() != 2 {
		t.Errorf("got %s, %v", got, err)
	}
	if backup := string(must(os.ReadFile(dir + "/f.bak"))); backup != "old" {
		t.Errorf("the backup holds %q", backup)
	}
}

func TestReadsWhatAnEarlierStateWouldLeave(t *testing.T) {
	c, dir := setUp(t, map[string]string{"gone/f": "old"})
	earlier := New(c)
	earlier.Remove(must(earlier.Lstat(dir + "/gone")))
	must(earlier.File(File{Path: dir + "/new/f", Content: Text("pending"), MakeDirs: true, NewMode: "0600"}))
	c.Forecast.Add(earlier.Change("", ""))

	pending := must(New(c).Stat(dir + "/new/f"))
	if text := must(pending.Text()); text != "pending" || pending.Mode != 0o600 {
		t.Errorf("got %q with mode %v", text, pending.Mode)
	}
	_, err := must(New(c).Stat(dir + "/gone/f")).Text()
	if _, missing := errors.AsType[*states.MissingError](err); !missing {
		t.Errorf("a file in a removed folder: got %v", err)
	}
}
