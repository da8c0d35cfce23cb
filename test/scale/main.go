// Scale runs thousands of minions in this process, on the real minion code and
// the real wire, against a real master process, and prints what that costs.
//
//	go build -o bin/ ./cmd/... && go run ./test/scale -minions 9000
//
// With -masters 3, it compares one master with three that share PostgreSQL, which must be installed.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"brine/internal/fleettest"
)

func main() {
	count := flag.Int("minions", 1000, "how many minions to run")
	masters := flag.Int("masters", 1, "compare one master with this many")
	bin := flag.String("bin", "bin", "the folder that holds master, minion and ctl")
	bareIn := flag.String("bare-master", "", "be the bare master, with the key in this folder")
	launchIn := flag.String("launcher", "", "start ctl on request, for the fleet in this folder")
	flag.Parse()
	log.SetFlags(0)
	if *bareIn != "" {
		serveBare(*bareIn)
		return
	}
	if *launchIn != "" {
		serveLauncher(*launchIn)
		return
	}
	// Real minions do not share a heap, so they do not wait for each other's collections.
	debug.SetGCPercent(400)
	check(os.Setenv(fleettest.BinVariable, must(filepath.Abs(*bin))))
	dir := must(os.MkdirTemp("", "brine-scale-"))
	defer os.RemoveAll(dir)
	if *masters > 1 {
		compareMasters(dir, *count, *masters)
		return
	}
	measureBare(filepath.Join(dir, "bare"), *count)
	withFleet(dir, func(ctx context.Context, f *simulated) { f.measure(ctx, *count) })
}

// check and must panic, so that deferred clean-ups run.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

const runs = 9

// median times some work several times, with a rest in between for what it leaves running.
func median(work func()) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		time.Sleep(time.Second / 2)
		times[i] = timed(work)
	}
	slices.Sort(times)
	return times[runs/2]
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func report(what string, figure float64, unit string) {
	fmt.Printf("%-52s %10.2f %s\n", what, figure, unit)
}

func reportTime(what string, took time.Duration) { report(what, took.Seconds()*1000, "ms") }
