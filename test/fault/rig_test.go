// Package fault_test runs the real programs through crashes, cut links, full
// disks and hostile peers, and checks that the guarantees of jobs and keys hold.
package fault_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"brine/internal/config"
	"brine/internal/fleettest"
	daemon "brine/internal/master"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
)

func TestMain(m *testing.M) { fleettest.Main(m) }

const (
	master     = fleettest.Master
	cacheDir   = "master/var/cache/salt/master"
	storeFile  = cacheDir + "/brine/master.db"
	keysDir    = "master/etc/salt/pki/master"
	journalDir = "var/cache/salt/minion/brine/jobs" // below a minion's folder
)

// rig is a fleet whose failures fail the test.
type rig struct {
	*fleettest.Fleet
	t *testing.T
}

func newRig(t *testing.T) *rig {
	t.Helper()
	fleet, err := fleettest.New(t.TempDir())
	r := &rig{fleet, t}
	r.must(err)
	t.Cleanup(func() {
		if err := fleet.Close(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			for _, name := range r.Masters {
				log := r.read(name + ".log")
				t.Logf("the end of the log of %s:\n%s", name, log[max(0, len(log)-3000):])
			}
		}
	})
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.Dir, name) }

// write replaces a file in one step, since a daemon may be reading it.
func (r *rig) write(name, text string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name+".new"), []byte(text), 0o644))
	r.must(os.Rename(r.path(name+".new"), r.path(name)))
}

// read returns "" for a file that is not there.
func (r *rig) read(name string) string {
	text, _ := os.ReadFile(r.path(name))
	return string(text)
}

// set gives a host settings beyond the usual ones, in place of those that it was given before.
func (r *rig) set(host, settings string) {
	r.t.Helper()
	r.write(host+"/etc/"+fleettest.Role(host)+".d/test.conf", settings)
}

func (r *rig) restart(host string) {
	r.t.Helper()
	r.must(r.Signal(host, syscall.SIGKILL))
	r.must(r.Start(host))
}

func (r *rig) ctl(args ...string) string {
	r.t.Helper()
	output, err := r.Ctl(args...)
	r.must(err)
	return output
}

// ask runs ctl, and decodes what it prints.
func ask[Answer any](r *rig, args ...string) (answer Answer) {
	r.t.Helper()
	r.must(json.Unmarshal([]byte(r.ctl(append(args, "--out=json")...)), &answer))
	return answer
}

// async returns the id of a job that it does not wait for.
func (r *rig) async(args ...string) string {
	r.t.Helper()
	return jidIn(r.ctl(append([]string{"--async"}, args...)...))
}

func jidIn(output string) string { return strings.TrimSpace(output[strings.LastIndex(output, " "):]) }

// program prepares one of the programs with a host's settings.
func (r *rig) program(name, host string, args ...string) *exec.Cmd {
	return exec.CommandContext(r.t.Context(), filepath.Join(fleettest.Bin(), name), append([]string{"-c", r.ConfigDir(host)}, args...)...)
}

// await waits until what look returns holds a text.
func (r *rig) await(text string, look func() string) {
	r.t.Helper()
	r.must(fleettest.Eventually(func() error {
		if seen := look(); !strings.Contains(seen, text) {
			return fmt.Errorf("%q never came; instead:\n%s", text, seen)
		}
		return nil
	}))
}

func (r *rig) awaitFile(name, text string) {
	r.t.Helper()
	r.await(text, func() string { return r.read(name) })
}

// storedJob is what jobs.list_job says.
type storedJob struct {
	Status map[string]pubsub.Status
	Result map[string]struct{ Return json.RawMessage }
}

func (r *rig) job(jid string) storedJob {
	r.t.Helper()
	return ask[storedJob](r, "run", "jobs.list_job", jid)
}

func (r *rig) awaitStatus(jid, minion string, status pubsub.Status) {
	r.t.Helper()
	r.await(string(status), func() string { return string(r.job(jid).Status[minion]) })
}

// editStore opens the master's store. A master that is running does not notice a change.
func (r *rig) editStore(edit func(*store.Store)) {
	r.t.Helper()
	s, err := daemon.OpenStore(config.New(config.Master, value.MapOf("cachedir", r.path(cacheDir), "database", r.Database)))
	r.must(err)
	defer s.Close()
	edit(s)
}

// expect fails the test unless a text holds another.
func (r *rig) expect(text, want string) {
	r.t.Helper()
	if !strings.Contains(text, want) {
		r.t.Errorf("%q is missing from:\n%.2000s", want, text)
	}
}

// refused fails the test unless err says why.
func (r *rig) refused(err error, why string) {
	r.t.Helper()
	if err == nil {
		r.t.Fatalf("no error; want %q", why)
	}
	r.expect(err.Error(), why)
}

func minionNames(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("m%02d", i))
	}
	return names
}
