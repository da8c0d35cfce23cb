package fault_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"brine/internal/fleettest"
	"brine/pubsub"
)

const master2, master3 = "master2", "master3"

// cluster is a rig with three masters on a real PostgreSQL server.
type cluster struct {
	*rig
	postgres *fleettest.Postgres
}

func (r *rig) share() *cluster {
	r.t.Helper()
	c := &cluster{r, fleettest.PostgresFor(r.t)}
	address, err := c.postgres.NewDatabase()
	r.must(err)
	r.must(r.Share(address, 3))
	return c
}

// upCluster starts the masters with some settings, and the minions a, b and c, each of which tries another master first.
func upCluster(t *testing.T, settings string) *cluster {
	t.Helper()
	c := newRig(t).share()
	for _, name := range c.Masters {
		c.set(name, "auto_accept: true\n"+strings.ReplaceAll(settings, "DIR", c.Dir))
		c.must(c.Start(name))
	}
	for i, id := range []string{"a", "b", "c"} {
		c.awaitOn(c.Masters[i], "connected_minions", "run", "manage.health")
		c.set(id, fmt.Sprintf("master: ['%s']\ngrains: {rack: %d}\n", strings.Join(c.Addresses("127.0.0.1", i), "', '"), i))
		c.must(c.Start(id))
	}
	c.must(c.Admit("a", "b", "c"))
	return c
}

func (r *rig) on(master string, args ...string) string {
	r.t.Helper()
	output, err := r.CtlOn(master, args...)
	r.must(err)
	return output
}

func (r *rig) awaitOn(master, text string, args ...string) {
	r.t.Helper()
	r.await(text, func() string {
		output, err := r.CtlOn(master, args...)
		return fmt.Sprint(output, err)
	})
}

func TestEveryMasterCommandsTheWholeFleet(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	c.write("pillar/top.sls", "base: {'*': [site]}\n")
	c.write("pillar/site.sls", "room: r{{ grains.rack }}\n")
	for _, name := range c.Masters {
		c.awaitOn(name, "- a\n- b\n- c\n", "run", "manage.present")
		c.expect(c.on(name, "run", "manage.health", "--out=yaml"), "connected_minions: 1\n")
		c.expect(c.on(name, "run", "manage.up"), "- a\n- b\n- c\n")
		c.awaitOn(name, "c: True\n", "--out=txt", "-G", "rack:2", "test.ping")
		c.awaitOn(name, "b: r1\n", "--out=txt", "-I", "room:r1", "pillar.get", "room")
	}

	jid, live, _ := strings.Cut(c.on(master2, "--show-jid", "--static", "--out=txt", "*", "grains.get", "rack"), "\n")
	c.expect(live, "a: 0\nb: 1\nc: 2\n")
	c.awaitOn(master3, live, "run", "jobs.lookup_jid", jidIn(jid), "--out=txt")
	c.expect(c.ctl("--follow", "b", "cmd.run", "echo on the way; sleep 0.2; echo done"), "on the way")
	c.ctl("-b", "1", "*", "cmd.run", "mkdir turn && sleep 0.1 && rmdir turn", "cwd="+c.Dir)

	c.ctl("b", "mine.send", "rack", "mine_function=grains.get", "rack")
	c.expect(c.ctl("c", "mine.get", "b", "rack", "--out=yaml"), "b: 1")

	running := c.gated("b")
	c.awaitOn(master3, running, "run", "jobs.active")
	c.write("gate", "")
	c.expectFinishedOnce(running, "b")

	c.write("pillar/site.sls", "room: {{ no_such_name }}\n")
	_, err := c.Ctl("c", "pillar.items")
	c.refused(err, "no_such_name")
}

func TestTrustInGrainsIsShared(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	c.write("pillar/top.sls", "base: {'role:db': [{match: grain}, db]}\n")
	c.write("pillar/db.sls", "password: only-for-databases\n")
	c.ctl("b", "grains.setval", "role", "db")
	c.expect(c.on(master3, "-G", "role:db", "pillar.get", "password"), "only-for-databases")

	c.set("c", fmt.Sprintf("master: %s\ngrains: {role: db}\n", c.Addresses("127.0.0.1", 1)[0]))
	c.restart("c")
	c.awaitOn(master, "--trust-grains c", "c", "pillar.get", "password")
	c.on(master3, "key", "-y", "--trust-grains", "c")
	c.awaitOn(master, "only-for-databases", "c", "pillar.get", "password")
}

func TestNoSecretReachesTheDatabase(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	c.write("pillar/top.sls", "base: {'*': [app]}\n")
	c.write("pillar/app.sls", "password: pillar-secret\n")
	sql := func(statements string) string {
		rows, err := c.postgres.SQL(c.Database, statements)
		c.must(err)
		return rows
	}
	sql("CREATE RULE keep AS ON DELETE TO messages DO INSTEAD NOTHING")
	c.expect(c.ctl("b", "pillar.get", "password"), "pillar-secret")
	c.expect(c.ctl("b", "test.arg", "token=argument-secret"), "argument-secret")
	c.ctl("c", "mine.send", "leak", "mine_function=pillar.get", "password")
	c.ctl("run", "jobs.list_jobs")
	all := sql("TABLE messages") + sql("TABLE jobs") + sql("TABLE results") + sql("TABLE mine") + sql("TABLE audit") + sql("TABLE minions")
	if c.expect(all, hex.EncodeToString([]byte("test.arg"))); strings.Contains(all, "-secret") || strings.Contains(all, hex.EncodeToString([]byte("-secret"))) {
		t.Error("the database holds a secret")
	}
}

func TestEventsReachEveryMasterAndOneReactor(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "reactor: [{shop/open: [DIR/react.sls]}]\n")
	c.write("react.sls", fmt.Sprintf("note: {local.cmd.run: [tgt: c, args: [cmd: 'echo {{ data.data.n }} >>%s/ran']]}\n", c.Dir))
	heard, err := os.Create(c.path("heard"))
	c.must(err)
	defer heard.Close()
	listener := c.program("salt-run", master3, "state.event", "shop/*")
	listener.Stdout = heard
	c.must(listener.Start())
	t.Cleanup(func() { _ = listener.Wait() })
	c.await("shop/knock", func() string { return c.on(master2, "run", "event.send", "shop/knock") + c.read("heard") })

	for _, n := range []string{"1", "2"} {
		c.ctl("b", "event.send", "shop/open", "n="+n)
		c.awaitFile("ran", n)
		c.awaitFile("heard", `"n": `+n)
	}
	if reactions := strings.Count(c.ctl("run", "audit.trail"), "the reactor"); reactions != 2 || strings.Count(c.read("heard"), "shop/open\t") != 2 {
		t.Errorf("two events had %d reactions, and the listener heard:\n%s", reactions, c.read("heard"))
	}
}

func TestOneMasterRunsTheSchedule(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "schedule: {tick: {function: event.send, args: [tick], seconds: 1}}\nreactor: [{tick: [DIR/react.sls]}]\n")
	c.write("react.sls", "ping: {local.test.ping: [tgt: a, args: []]}\n")
	// The last two digits of a job's id tell its master.
	awaitThreeMore := func(reader string, known map[string]any) (slots map[string]int, all map[string]any) {
		c.must(fleettest.Eventually(func() error {
			c.must(json.Unmarshal([]byte(c.on(reader, "run", "jobs.list_jobs", "search_target=a", "--out=json")), &all))
			if len(all) < len(known)+3 {
				return fmt.Errorf("%d runs", len(all))
			}
			return nil
		}))
		slots = map[string]int{}
		for jid := range all {
			if known[jid] == nil {
				slots[jid[18:]]++
			}
		}
		return slots, all
	}
	before, known := awaitThreeMore(master, nil)
	if len(before) != 1 || before["00"] == 0 {
		t.Fatalf("the runs by slot are %v", before)
	}
	oldest, err := c.postgres.SQL(c.Database, "SELECT name FROM masters ORDER BY id LIMIT 1")
	c.must(err)
	reader := master
	for i, name := range c.Masters {
		if strings.HasSuffix(oldest, fmt.Sprintf(":%d\n", c.PortsOf(name).ReturnPort)) {
			c.must(c.Signal(name, syscall.SIGTERM))
			reader = c.Masters[(i+1)%3]
		}
	}
	after, _ := awaitThreeMore(reader, known)
	if delete(after, "00"); len(after) != 1 || after["01"] == 0 {
		t.Errorf("once the oldest master has stopped, the runs by slot are %v", after)
	}
}

func TestAMinionBehindALoadBalancer(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	balancer := c.newRelay()
	closed, err := net.Listen("tcp", "127.0.0.1:0") // nothing answers on the publish port
	c.must(err)
	defer closed.Close()
	c.set("d", fmt.Sprintf("master_port: %d\npublish_port: %d\n", balancer.port, closed.Addr().(*net.TCPAddr).Port))
	c.must(c.Start("d"))
	c.must(c.Admit("d"))
	jid := c.gated("d")
	for turn := range c.Masters {
		c.await("true", func() string { return fmt.Sprint(strings.Count(c.read("d.log"), "lost the master") == turn) })
		c.awaitOn(master2, "True", "d", "test.ping")
		balancer.breakConnections()
	}
	c.write("gate", "")
	c.expectFinishedOnce(jid, "d")
}

func TestAQueuedJobFindsItsMinionAtAnyMaster(t *testing.T) {
	t.Parallel()
	c := upCluster(t, "")
	c.must(c.Signal("c", syscall.SIGTERM))
	c.awaitOn(master2, "- c", "run", "manage.not_present")
	c.write("gate", "")
	jid := jidIn(c.on(master2, "--async", "--queue=1h", "c", "cmd.run", gatedCommand, "cwd="+c.Dir))
	c.must(c.Signal(master2, syscall.SIGTERM))
	c.awaitStatus(jid, "c", pubsub.Queued)
	c.must(c.Start("c"))
	c.expectFinishedOnce(jid, "c")
}
