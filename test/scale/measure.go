package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"brine/internal/fleettest"
)

func (f *simulated) measure(ctx context.Context, count int) {
	check(f.Start(fleettest.Master))
	pingOne := func() { f.expect(1, "True", "m0", "test.ping") }
	pingAll := func() { f.pingAll(count) }

	f.accept(0, 1)
	f.start(ctx, 0, 1)
	f.await(1)
	reportTime("start-up of ctl", median(func() { f.expect(1, "Brine", "--version") }))
	reportTime("ping one, with one connected", median(pingOne))
	alone := memory(f.PID(fleettest.Master))

	f.accept(1, count)
	f.start(ctx, 1, count)
	f.await(count)
	f.expect(count, "- m", "--preview-target", "-G", "rack:*")
	reportTime("ping all", median(pingAll))
	reportTime("the same, until all are stored and acknowledged", median(func() {
		pingAll()
		f.launcher.ctl("run", "jobs.active") // waits until all is stored
	}))
	jid, _, _ := strings.Cut(strings.TrimPrefix(must(f.Ctl("--show-jid", "*", "test.ping")), "jid: "), "\n")
	f.expect(count, "True", "run", "jobs.lookup_jid", jid)
	reportTime("ping one, with all connected", median(pingOne))
	f.measureTargets(min(count, 40))
	report("master memory, a minion", (memory(f.PID(fleettest.Master))-alone)/float64(count), "KB")
	reportTime("200 jobs at once, each from its own ctl", timed(func() { f.manyJobs(count) }))

	check(f.Signal(fleettest.Master, syscall.SIGKILL))
	reportTime("master killed and restarted, until all are back", timed(func() {
		check(f.Start(fleettest.Master))
		f.await(count)
	}))
	pingAll()
	report("an idle minion", f.idleShare()*100, "% of a core")
}

func (f *simulated) measureTargets(inRack int) {
	for _, target := range [][]string{{"-G", "rack:0"}, {"-I", "site:rack:0"}, {"-C", "m* and G@kernel:Linux and I@site:rack:0"}} {
		resolve := func() { f.expect(inRack, "- m", append(target, "--preview-target")...) }
		resolve()
		reportTime("resolve "+strings.Join(target, " "), median(resolve))
	}
}

func (f *simulated) manyJobs(count int) {
	var jobs sync.WaitGroup
	for n := range 200 {
		jobs.Go(func() {
			if output := must(f.Ctl("-t", "60", fmt.Sprint("m", n%count), "cmd.run", "echo hello")); !strings.Contains(output, "hello") {
				check(fmt.Errorf("a job gave %q", output))
			}
		})
	}
	jobs.Wait()
}

// idleShare watches one minion that is a process of its own.
func (f *simulated) idleShare() float64 {
	const window = 30 * time.Second
	check(f.Start("idle"))
	check(f.Admit("idle"))
	time.Sleep(2 * time.Second)
	before := processorTime(f.PID("idle"))
	time.Sleep(window)
	return float64(processorTime(f.PID("idle"))-before) / float64(window)
}

func processorTime(pid int) (total time.Duration) {
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		if text, err := os.ReadFile(path); err == nil { // the thread may have ended
			total += time.Duration(must(strconv.Atoi(strings.Fields(string(text))[0])))
		}
	}
	return total
}

// memory returns a process's proportional set size in thousands of bytes.
func memory(pid int) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)))), "\nPss:")
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) * 1.024
}
