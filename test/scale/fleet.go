package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"brine/internal/config"
	"brine/internal/fleettest"
	"brine/internal/minion"
	"brine/internal/value"
	"brine/keys"
)

// simulated is a fleet whose minions are goroutines. They share one key pair,
// which costs each handshake what a key of its own would.
type simulated struct {
	*fleettest.Fleet
	key      keys.Public
	launcher *launcher
	stopped  sync.WaitGroup
}

// withFleet runs some work on a fleet below dir, and then stops all that it has started.
func withFleet(dir string, work func(context.Context, *simulated)) {
	f := newSimulated(dir)
	ctx, stop := context.WithCancel(context.Background())
	defer f.launcher.Close()
	defer f.stopped.Wait()
	defer stop()
	defer func() { check(f.Close()) }()
	work(ctx, f)
}

func newSimulated(dir string) *simulated {
	f := &simulated{Fleet: must(fleettest.New(dir)), launcher: newLauncher(dir)}
	f.key = must(keys.LoadPair(filepath.Join(dir, "pki"), "minion")).Public
	check(f.ring().Prepare())
	check(os.Mkdir(filepath.Join(dir, "pillar"), 0o755))
	for name, text := range map[string]string{
		"top.sls":  "base:\n  '*': [site]\n",
		"site.sls": "site:\n  rack: {{ grains.rack }}\n  name: {{ grains.id }}\n  ports: [80, 443]\n  password: for-{{ grains.id }}\n",
	} {
		check(os.WriteFile(filepath.Join(dir, "pillar", name), []byte(text), 0o644))
	}
	return f
}

func (f *simulated) ring() keys.Ring { return keys.Ring(f.KeysDir(fleettest.Master)) }

// accept files the keys of the minions m<from> to m<to-1>.
func (f *simulated) accept(from, to int) {
	for n := from; n < to; n++ {
		check(os.WriteFile(f.ring().Path(keys.Accepted, fmt.Sprint("m", n)), f.key.PEM(), 0o644))
	}
}

// start starts those minions, spread over the masters.
func (f *simulated) start(ctx context.Context, from, to int) {
	for n := from; n < to; n++ {
		id := fmt.Sprint("m", n)
		c := config.New(config.Minion, value.MapOf(
			"id", id, "master", f.Addresses("127.0.0.1", n)[0], "grains", value.MapOf("rack", n/40),
			"pki_dir", filepath.Join(f.Dir, "pki"), "config_dir", f.Dir, "cachedir", filepath.Join(f.Dir, "minions", id),
			// These would ask a name server, or read megabytes, thousands of times.
			"grains_blacklist", []string{"fqdn*", "domain", "systemd"}))
		// A folder in the place of the schedule's pipe saves a file descriptor, which one process has too few of.
		check(os.MkdirAll(c.DataPath("schedule.bell"), 0o700))
		f.stopped.Go(func() { check(minion.Serve(ctx, c, slog.New(slog.DiscardHandler))) })
	}
}

// await returns once count minions are connected.
func (f *simulated) await(count int) {
	for start := time.Now(); time.Since(start) < 10*time.Minute; time.Sleep(200 * time.Millisecond) {
		if present, _ := f.Ctl("run", "manage.present"); strings.Count(present, "- ") >= count {
			return
		}
	}
	check(fmt.Errorf("the %d minions never connected", count))
}

func (f *simulated) pingAll(count int) { f.expect(count, "True", "-t", "60", "*", "test.ping") }

// expect runs ctl, whose output must hold a text count times.
func (f *simulated) expect(count int, text string, args ...string) {
	output := f.launcher.ctl(args...)
	if got := strings.Count(output, text); got != count {
		check(fmt.Errorf("ctl %s gave %q %d times, and not %d", args, text, got, count))
	}
}
