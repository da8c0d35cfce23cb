package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"brine/internal/fleettest"
)

// compareMasters pings the same number of minions on one master with SQLite, and on several with PostgreSQL.
func compareMasters(dir string, count, masters int) {
	var one, several time.Duration
	withFleet(filepath.Join(dir, "one"), func(ctx context.Context, f *simulated) {
		check(f.Start(fleettest.Master))
		f.accept(0, count)
		f.start(ctx, 0, count)
		f.await(count)
		one = median(func() { f.pingAll(count) })
	})
	reportTime("ping all, one master", one)

	postgres := must(fleettest.StartPostgres())
	defer postgres.Close()
	withFleet(filepath.Join(dir, "several"), func(ctx context.Context, f *simulated) {
		// The last master has no minions, and starts only to show what those of the others cost it.
		check(f.Share(must(postgres.NewDatabase()), masters+1))
		bystander := f.Masters[masters]
		f.Masters = f.Masters[:masters]
		check(f.Up())
		empty := memory(f.PID(fleettest.Master))
		f.accept(0, count)
		must(f.Ctl("run", "database.move_in"))
		f.start(ctx, 0, count)
		f.await(count)
		several = median(func() { f.pingAll(count) })
		reportTime(fmt.Sprintf("ping all, %d masters", masters), several)
		report("the ratio, which should be 2 at most", float64(several)/float64(one), "")
		f.measureMinion(count, bystander, empty)
		f.measureResult(postgres, count, "a ping", "test.ping")
		var text strings.Builder
		for text.Len() < 10_000 {
			text.WriteString(rand.Text())
		}
		f.measureResult(postgres, count, "10 KB", "test.echo", "True"+text.String())
	})
}

func (f *simulated) measureMinion(count int, bystander string, empty float64) {
	check(f.Start(bystander))
	check(fleettest.Eventually(func() error {
		_, err := f.CtlOn(bystander, "-t", "60", "*", "test.ping")
		return err
	}))
	for _, master := range []string{fleettest.Master, bystander} {
		must(f.CtlOn(master, "--preview-target", "-I", "site:rack:0")) // renders every pillar
	}
	ofFleet, ofShare := memory(f.PID(bystander)), memory(f.PID(fleettest.Master))
	report("memory of each master, a minion of the fleet", (ofFleet-empty)/float64(count), "KB")
	report("and on top, a minion connected to it", (ofShare-ofFleet)/float64(count/len(f.Masters)), "KB")
	check(f.Signal(bystander, syscall.SIGTERM))
}

// measureResult runs a job on the first master, whose answers hold the word True.
func (f *simulated) measureResult(postgres *fleettest.Postgres, count int, name string, call ...string) {
	const rounds = 3
	costs := func() (follower, others, database time.Duration, bytes int) {
		must(f.Ctl("run", "jobs.active")) // waits until all is stored
		time.Sleep(time.Second)
		for _, master := range f.Masters[1:] {
			others += processorTime(f.PID(master))
		}
		for child := range strings.FieldsSeq(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", postgres.PID()))))) {
			database += processorTime(must(strconv.Atoi(child)))
		}
		size := must(postgres.SQL(f.Database, "SELECT pg_total_relation_size('results')"))
		return processorTime(f.PID(fleettest.Master)), others, database, must(strconv.Atoi(strings.TrimSpace(size)))
	}
	follower, others, database, bytes := costs()
	for range rounds {
		f.expect(count, "True", append([]string{"-t", "60", "*"}, call...)...)
	}
	followerAfter, othersAfter, databaseAfter, bytesAfter := costs()
	each := func(what string, spent time.Duration) {
		report("a result of "+name+": "+what, float64(spent.Microseconds())/float64(rounds*count), "µs of a core")
	}
	each("the job's master", followerAfter-follower)
	each("the other masters", othersAfter-others)
	each("PostgreSQL", databaseAfter-database)
	report("a result of "+name+": stored", float64(bytesAfter-bytes)/float64(rounds*count), "bytes")
}
