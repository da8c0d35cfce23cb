package fault_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"brine/pubsub"
)

func TestAnotherMasterTakesOverARunningJob(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := upCluster(t, "")
			jid := jidIn(c.on(master2, "--async", "c", "cmd.run", gatedCommand, "cwd="+c.Dir))
			c.awaitStatus(jid, "c", pubsub.Running)
			c.must(c.Signal(master2, signal))
			c.write("gate", "")
			c.expectFinishedOnce(jid, "c")
			if signal == syscall.SIGSTOP {
				c.must(c.Signal(master2, syscall.SIGCONT))
				c.awaitFile("master2.log", "starting afresh")
				c.awaitOn(master2, "- a\n- b\n- c\n", "run", "manage.up")
			}
			c.must(c.Admit("a", "b", "c"))
		})
	}
}

func TestWhileTheDatabaseIsDown(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	jid := c.gated("b")
	c.postgres.Crash()
	_, err := c.Ctl("a", "cmd.run", "echo refused >>ran", "cwd="+c.Dir)
	c.refused(err, "the job was not sent, and none can be until the database is back")
	c.write("gate", "")
	c.awaitSaved(jid, "b")
	c.restart(master3)
	c.awaitFile("master3.log", "waiting for the database")

	c.must(c.postgres.Start())
	c.awaitOn(master, "returned", "run", "jobs.list_job", jid)
	c.expectFinishedOnce(jid, "b")
	c.must(c.Admit("a", "b", "c"))
}

func TestAMasterThatIsCutOffSendsItsMinionsOn(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	address, socketDir, _ := strings.Cut(c.Database, "?host=")
	c.must(os.Symlink(socketDir, c.path("link")))
	c.set(master2, fmt.Sprintf("database: %s?host=%s&application_name=cut\n", address, c.path("link")))
	c.restart(master2)
	c.awaitOn(master2, "connected_minions", "run", "manage.health")
	c.restart("b")
	c.awaitOn(master2, "connected_minions: 1", "run", "manage.health", "--out=yaml")
	jid := c.gated("b")

	c.must(os.Remove(c.path("link")))
	_, err := c.postgres.SQL(c.Database, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'cut'")
	c.must(err)
	c.write("gate", "")
	c.expectFinishedOnce(jid, "b")
	c.must(os.Symlink(socketDir, c.path("link")))
	c.awaitOn(master2, "- a\n- b\n- c\n", "run", "manage.up")
}

func TestAMissedNotificationIsCaughtUp(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	_, err := c.postgres.SQL(c.Database, `SELECT pg_terminate_backend(pid, 10000) FROM pg_locks WHERE locktype = 'advisory' AND objid <> 0 AND mode = 'ExclusiveLock';
		DROP TRIGGER added ON messages; DELETE FROM keys WHERE id = 'b'`)
	c.must(err)
	c.awaitFile("b.log", "has deleted the key of b")
}

func TestAMasterWithAnotherKeyPairIsRefused(t *testing.T) {
	t.Parallel()
	c := newRig(t).share()
	c.must(c.Start(master))
	c.must(c.Admit())
	c.must(os.RemoveAll(c.KeysDir(master2)))
	output, err := c.program("master", master2).CombinedOutput()
	c.refused(err, "exit status 1")
	c.expect(string(output), "another key pair; copy master.pem and master.pub from one of them to "+c.KeysDir(master2))
}

func TestMovingIn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.set("a", "grains: {rack: 7}\n")
	r.must(r.Up("a"))
	r.ctl("a", "mine.send", "test.ping")
	_, err := r.Ctl("run", "database.move_in")
	r.refused(err, "stop the master, name a PostgreSQL database")
	r.must(r.Signal("a", syscall.SIGTERM))
	r.write("gate", "")
	queued := r.async("--queue=1h", "a", "cmd.run", gatedCommand, "cwd="+r.Dir)
	questions := [][]string{{"key", "-f", "a"}, {"run", "jobs.list_jobs"}, {"run", "cache.grains"}, {"run", "cache.mine"}, {"run", "audit.trail"}}
	answers := func(master string) (all string) {
		for _, question := range questions {
			all += r.on(master, question...)
		}
		return all
	}
	before := answers(master)
	r.must(r.Signal(master, syscall.SIGTERM))

	c := r.share()
	output, err := c.program("master", master).CombinedOutput()
	c.refused(err, "exit status 1")
	c.expect(string(output), "run 'ctl run database.move_in'")
	c.expect(c.ctl("run", "database.move_in", "--out=yaml"), "keys: 1\n")
	if again := c.ctl("run", "database.move_in", "--out=yaml"); strings.Count(again, ": 0\n") != 5 {
		t.Errorf("the second move added:\n%s", again)
	}
	c.must(c.Up())
	c.awaitOn(master2, "connected_minions", "run", "manage.health")
	if after := answers(master2); after != before {
		t.Errorf("before the move:\n%s\nafter it:\n%s", before, after)
	}
	c.must(c.Start("a"))
	c.expectFinishedOnce(queued, "a")
}
