package fault_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"brine/internal/testhost"
	"brine/pubsub"
)

// smallDisk mounts a file system of its own, and returns how to fill it and to empty it again.
func (r *rig) smallDisk(dir string) (fill, free func()) {
	dir = r.path(dir)
	r.must(os.MkdirAll(dir, 0o755))
	r.must(syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=4m,nr_inodes=100"))
	r.t.Cleanup(func() { r.must(syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return func() {
			testhost.Shell(r.t, "cd "+dir+"; mkdir filler; ! cat /dev/zero >filler/blocks; ! touch $(seq -f filler/%g 100)")
		}, func() {
			r.must(os.RemoveAll(dir + "/filler"))
		}
}

func TestMasterWithAFullDisk(t *testing.T) {
	t.Parallel()
	testhost.Run(t, func(t *testing.T) {
		r := newRig(t)
		fill, free := r.smallDisk("master/var/cache")
		r.set(master, "keep_jobs_seconds: 8\n")
		r.must(r.Up("a", "b"))
		jid := r.gated("a")
		fill()
		r.await("the job was not sent", func() string {
			_, err := r.Ctl("a", "test.ping")
			return fmt.Sprint(err)
		})
		_, err := r.Ctl("a", "cmd.run", "echo unrecorded >>ran", "cwd="+r.Dir)
		r.refused(err, "disk is full")

		r.write("gate", "")
		r.awaitFile("a.log", "the master has not stored a result")
		_, err = r.Ctl("key", "-y", "-d", "b")
		r.refused(err, "the keys are changed, but the audit trail does not say so")
		r.awaitFile("b.log", "has deleted the key")

		free()
		r.await("finished", func() string { return r.ctl("run", "jobs.lookup_jid", jid) })
		r.expectFinishedOnce(jid, "a")
		r.await("{}", func() string { return r.ctl("run", "jobs.list_jobs", "--out=json") })
	})
}

func TestMinionWithAFullDisk(t *testing.T) {
	t.Parallel()
	testhost.Run(t, func(t *testing.T) {
		r := newRig(t)
		fill, _ := r.smallDisk("a/var")
		r.must(r.Up("a"))
		fill()
		r.expect(r.ctl("a", "cmd.run", "echo still here"), "still here")

		// The journal knows nothing of this job, so only the master can keep it from running again.
		jid := r.gated("a", "--queue=1h")
		r.restart(master)
		r.restart("a")
		r.must(r.Admit("a"))
		r.awaitStatus(jid, "a", pubsub.Lost)
		if runs := r.read("ran"); runs != "once\n" {
			t.Errorf("the runs are %q", runs)
		}

		r.ctl("a", "cmd.run", "rm -r "+r.path("a/var/filler"))
		r.ctl("a", "cmd.run", "touch "+r.path("a/var/room"))
	})
}

func TestMasterRefusesAStoreThatItCannotRead(t *testing.T) {
	t.Parallel()
	overwrite := func(from, to int) func(*rig) {
		return func(r *rig) {
			content := r.read(storeFile)
			to := min(to, len(content))
			r.write(storeFile, content[:from]+strings.Repeat("?", to-from)+content[to:])
		}
	}
	execute := func(query string) func(*rig) {
		return func(r *rig) {
			db, err := sql.Open("sqlite", r.path(storeFile))
			r.must(err)
			defer db.Close()
			_, err = db.Exec(query)
			r.must(err)
		}
	}
	const restore = "restore it from a backup"
	for name, c := range map[string]struct {
		damage func(*rig)
		advice string
	}{
		"header":        {overwrite(0, 100), restore},
		"tables":        {overwrite(4096, 1<<30), restore},
		"cut off":       {func(r *rig) { r.must(os.Truncate(r.path(storeFile), 6000)) }, restore},
		"grains":        {execute("UPDATE minions SET trusted = x'c1'"), restore},
		"version":       {execute("PRAGMA user_version = -1"), restore},
		"later version": {execute("PRAGMA user_version = 1000"), "a later release"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.must(r.Up("a"))
			r.ctl("a", "pillar.items")
			r.must(r.Signal(master, syscall.SIGTERM))
			c.damage(r)
			before := r.read(storeFile)
			output, err := r.program("master", master).CombinedOutput()
			r.refused(err, "exit status 1")
			r.expect(string(output), filepath.Base(storeFile))
			r.expect(string(output), c.advice)
			if r.read(storeFile) != before {
				t.Error("the store was written to")
			}
		})
	}
}

func TestOldJobsArePruned(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.set(master, "keep_jobs_seconds: 1\n")
	r.must(r.Up("a"))
	open, closed := r.gated("a"), r.async("a", "test.ping")
	r.await("there is no job", func() string {
		_, err := r.Ctl("run", "jobs.lookup_jid", closed)
		return fmt.Sprint(err)
	})
	r.awaitStatus(open, "a", pubsub.Running)
	r.expect(r.ctl("run", "audit.trail"), closed)
}
