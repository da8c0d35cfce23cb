package fault_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"brine/internal/store"
	"brine/internal/testhost"
	"brine/pubsub"
)

func TestFrozenMinionIsReportedWithin30Seconds(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.must(r.Up("a"))
	jid := r.gated("a")
	r.awaitStatus(jid, "a", pubsub.Running)
	r.must(r.Signal("a", syscall.SIGSTOP))
	frozen := time.Now()
	stale := r.async("a", "cmd.run", "echo stale >>ran", "cwd="+r.Dir)
	r.awaitStatus(jid, "a", pubsub.Lost)
	if took := time.Since(frozen); took > 30*time.Second {
		t.Errorf("it took %v", took)
	}
	r.awaitStatus(stale, "a", pubsub.Lost)
	r.expect(r.ctl("run", "manage.not_present"), "- a")

	// The job in its socket was given up, and must not start now. The late result is still taken.
	r.write("gate", "")
	r.must(r.Signal("a", syscall.SIGCONT))
	r.expectFinishedOnce(jid, "a")
}

func TestNothingDependsOnClocksAgreeing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	const future = "20991231235959999999"
	r.editStore(func(s *store.Store) {
		r.must(s.AddJob(store.Job{JID: future, Started: time.Now().AddDate(70, 0, 0)}, store.Entry{}))
	})
	r.must(r.Up("a"))

	// By the minion's clock, the job comes from the future and its result is decades old.
	jid := r.gated("a", "--queue=1m")
	r.must(r.Signal(master, syscall.SIGKILL))
	r.write("gate", "")
	r.must(os.Chtimes(r.awaitSaved(jid, "a"), time.Time{}, time.Unix(1, 0)))
	r.restart("a")
	r.must(r.Up())
	r.expectFinishedOnce(jid, "a")
	if next := r.async("a", "test.ping"); jid <= future || next <= jid || len(next) != len(future) {
		t.Errorf("after %s came %s and %s", future, jid, next)
	}
}

func TestResultOf100MB(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.must(r.Up("a"))
	want := strings.Repeat("x", 100_000_000)
	jid, live, _ := strings.Cut(r.ctl("--show-jid", "--out=txt", "a", "cmd.run", "head -c 100000000 /dev/zero | tr '\\0' x"), "\n")
	if live != "a: "+want+"\n" {
		t.Errorf("the live answer has %d bytes: %.200s", len(live), live)
	}
	if stored := r.ctl("run", "jobs.lookup_jid", jidIn(jid), "--out=txt"); stored != live {
		t.Errorf("the stored answer has %d bytes: %.200s", len(stored), stored)
	}
}

func TestFailover(t *testing.T) {
	t.Parallel()
	r, spare := newRig(t), newRig(t)
	r.set("a", fmt.Sprintf("master: ['127.0.0.1:%d', '127.0.0.1:%d']\n", r.ReturnPort, spare.ReturnPort))
	r.must(r.Up("a"))
	r.must(os.CopyFS(spare.path(keysDir), os.DirFS(r.path(keysDir))))
	r.must(spare.Up())

	jid := r.gated("a")
	r.must(r.Signal(master, syscall.SIGKILL))
	r.must(spare.Admit("a"))

	// The spare does not know the job, so its result waits for the master that does.
	r.write("gate", "")
	r.awaitSaved(jid, "a")
	r.must(r.Up())
	r.must(spare.Signal(master, syscall.SIGKILL))
	r.expectFinishedOnce(jid, "a")
}

func TestMinionFollowsTheMastersAddress(t *testing.T) {
	t.Parallel()
	testhost.Run(t, func(t *testing.T) {
		r := newRig(t)
		r.set("a", "master: boss.test\n")
		r.must(r.Start("a"))
		r.awaitFile("a.log", "cannot reach the master boss.test")
		for _, address := range []string{"127.0.0.2", "127.0.0.3"} {
			r.must(os.WriteFile("/etc/hosts", []byte(address+" boss.test\n"), 0o644))
			r.set(master, "interface: "+address+"\n")
			r.must(r.Start(master))
			r.must(r.Admit("a"))
			r.must(r.Signal(master, syscall.SIGKILL))
		}
	})
}

func TestMinionRestartsItselfFromAState(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	// The loop stands for a service manager.
	r.must(r.Start("a", "sh", "-c", `while "$@" & echo $! >"$0"; wait $!; do :; done`, r.path("pid")))
	group := r.PID("a")
	t.Cleanup(func() { _ = syscall.Kill(-group, syscall.SIGKILL) })
	r.must(r.Up())
	r.must(r.Admit("a"))
	first := r.read("pid")
	r.write("states/restart.sls", fmt.Sprintf(`
restart:
  cmd.run:
    - name: echo once >>ran; kill $(cat pid); sleep 3
    - cwd: %s
%[1]s/after:
  file.managed:
    - source: salt://after
`, r.Dir))
	r.write("states/after", "served while stopping")
	r.expect(r.ctl("a", "state.apply", "restart"), "Succeeded: 2")
	r.expect(r.read("after"), "served while stopping")
	r.must(r.Admit("a"))
	if r.read("pid") == first || r.read("ran") != "once\n" {
		t.Errorf("the minion's pid went from %s to %s, and the runs are %q", first, r.read("pid"), r.read("ran"))
	}
}

// By the time a late result comes, the master has dropped the job's arguments and the pillar has moved on.
func TestALateResultIsStoredWithoutSecrets(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("pillar/top.sls", "base: {'*': [app]}\n")
	r.write("pillar/app.sls", "password: old-pillar-secret\n")
	r.must(r.Up("a"))
	jid := r.async("a", "pillar.items,test.arg,cmd.run", ",", "password=argument-secret", ",", gatedCommand, "cwd="+r.Dir)
	r.awaitFile("ran", "once")
	r.must(r.Signal(master, syscall.SIGKILL))
	r.write("gate", "")
	r.awaitSaved(jid, "a")
	r.write("pillar/app.sls", "password: new-pillar-secret\n")
	r.editStore(func(s *store.Store) { r.must(s.CloseJob(jid)) })
	r.must(r.Up())
	r.awaitStatus(jid, "a", pubsub.Returned)
	if stored := r.ctl("run", "jobs.list_job", jid); strings.Contains(stored, "-secret") || !strings.Contains(stored, "finished") {
		t.Errorf("the store holds:\n%s", stored)
	}
}
