package fault_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"brine/internal/fleettest"
	"brine/internal/store"
	"brine/internal/testhost"
	"brine/pubsub"
)

const (
	jobCount = 1000
	racks    = 4 // network namespaces, each with a link to the master's
	rackSize = 5
)

// chaos breaks a fleet in ways that a seed picks, and mends each after a while.
type chaos struct {
	*rig
	random  *rand.Rand
	minions []string
	// mortal minions get killed. The others must return every job that they run.
	mortal   []string
	broken   map[string]repair // by host or link
	counts   map[string]int
	postgres *fleettest.Postgres // nil for one master

	acknowledged atomic.Int64
}

type repair struct {
	due time.Time
	do  func()
}

// BRINE_SEED, a number, picks other jobs and faults than the usual ones.
func TestJobsSurviveFaults(t *testing.T) { surviveFaults(t, false) }

func TestJobsSurviveFaultsOfThreeMasters(t *testing.T) { surviveFaults(t, true) }

func surviveFaults(t *testing.T, shared bool) {
	t.Parallel()
	testhost.Need(t, "ip")
	testhost.Run(t, func(t *testing.T) {
		seed, _ := strconv.ParseUint(os.Getenv("BRINE_SEED"), 10, 64)
		c := newChaos(t, rand.New(rand.NewPCG(seed, 0)), shared)
		published := make(chan []order, 1)
		go func() { published <- c.publishJobs(seed) }()
		// Faults follow the count of jobs and not the clock, so that a slow machine gets no more of them.
		for next := int64(0); len(published) == 0; time.Sleep(20 * time.Millisecond) {
			if c.repairUntil(time.Now()); c.acknowledged.Load() >= next {
				c.breakSomething()
				next += 1 + c.random.Int64N(12)
			}
		}
		c.repairUntil(time.Now().Add(time.Hour))
		c.awaitRest()
		t.Logf("seed %d; faults: %v", seed, c.counts)
		for _, name := range c.Masters {
			c.must(c.Signal(name, syscall.SIGKILL))
		}
		c.checkOrders(<-published)
	})
}

func newChaos(t *testing.T, random *rand.Rand, shared bool) *chaos {
	c := &chaos{rig: newRig(t), random: random, minions: minionNames(racks * rackSize), broken: map[string]repair{}, counts: map[string]int{}}
	for rack := range racks {
		testhost.Shell(t, fmt.Sprintf(`
			ip netns add rack%[1]d
			ip link add link%[1]d type veth peer name eth0 netns rack%[1]d
			ip address add 10.0.%[1]d.1/24 dev link%[1]d
			ip link set link%[1]d up
			ip -n rack%[1]d address add 10.0.%[1]d.2/24 dev eth0
			ip -n rack%[1]d link set eth0 up`, rack))
	}
	if shared {
		c.postgres = c.share().postgres
	}
	for _, name := range c.Masters {
		c.set(name, "interface: 0.0.0.0\nauto_accept: true\n")
		c.start(name)
	}
	for i, id := range c.minions {
		if i%2 == 0 {
			c.mortal = append(c.mortal, id)
		}
		c.set(id, fmt.Sprintf("master: ['%s']\n", strings.Join(c.Addresses(fmt.Sprintf("10.0.%d.1", i/rackSize), i), "', '")))
		c.write("ran/"+id, "")
		c.start(id)
	}
	c.must(c.Admit(c.minions...))
	return c
}

func (c *chaos) start(host string) {
	if slices.Contains(c.Masters, host) {
		c.must(c.Start(host))
		return
	}
	c.must(c.Start(host, "ip", "netns", "exec", fmt.Sprint("rack", slices.Index(c.minions, host)/rackSize), "env", "RAN="+c.path("ran/"+host)))
}

func (c *chaos) breakSomething() {
	brief := time.Duration(c.random.IntN(1500)) * time.Millisecond
	// Some outages go unnoticed, some outlast the master's patience, and some the heartbeats too.
	outage := []time.Duration{brief, brief, 4 * time.Second, 8 * time.Second, pubsub.Silence + 8*time.Second}[c.random.IntN(5)]
	mortal, minion, link := c.mortal[c.random.IntN(len(c.mortal))], c.minions[c.random.IntN(len(c.minions))], fmt.Sprint("link", c.random.IntN(racks))
	master, kinds, away := c.Masters[c.random.IntN(len(c.Masters))], 12, brief
	if c.postgres != nil { // a master may then stay away for long enough to be expelled
		kinds, away = 13, outage/2+brief
	}
	switch c.random.IntN(kinds) {
	case 0, 1:
		c.stop("master killed", master, syscall.SIGKILL, away)
	case 2:
		c.stop("master stopped", master, syscall.SIGTERM, away)
	case 3:
		c.freeze("master frozen", master, away)
	case 4, 5, 6:
		c.stop("minion killed", mortal, syscall.SIGKILL, outage/3)
	case 7:
		c.stop("minion stopped", mortal, syscall.SIGTERM, outage/3)
	case 8, 9:
		c.freeze("minion frozen", minion, outage)
	case 12:
		c.inject("database crashed", "database", brief, c.postgres.Crash, func() { c.must(c.postgres.Start()) })
	default:
		set := func(state string) func() { return func() { testhost.Shell(c.t, "ip link set "+link+" "+state) } }
		c.inject("link cut", link, outage, set("down"), set("up"))
	}
}

func (c *chaos) stop(fault, host string, signal syscall.Signal, outage time.Duration) {
	c.inject(fault, host, outage, func() {
		// A daemon that has only just started does not handle SIGTERM yet.
		if err := c.Signal(host, signal); err != nil && err.Error() != "signal: terminated" {
			c.t.Errorf("%s: %v", host, err)
		}
	}, func() { c.start(host) })
}

func (c *chaos) freeze(fault, host string, outage time.Duration) {
	c.inject(fault, host, outage, func() { c.must(c.Signal(host, syscall.SIGSTOP)) }, func() { c.must(c.Signal(host, syscall.SIGCONT)) })
}

func (c *chaos) inject(fault, part string, outage time.Duration, harm, mend func()) {
	if _, broken := c.broken[part]; !broken {
		harm()
		c.counts[fault]++
		c.broken[part] = repair{time.Now().Add(outage), mend}
	}
}

func (c *chaos) repairUntil(now time.Time) {
	for part, r := range c.broken {
		if r.due.Before(now) {
			r.do()
			delete(c.broken, part)
		}
	}
}

// awaitRest waits until no job is open, and no minion has a result.
func (c *chaos) awaitRest() {
	c.must(c.Admit(c.minions...))
	c.editStore(func(s *store.Store) {
		c.await("[] <nil>", func() string { return fmt.Sprint(s.OpenJobs()) })
	})
	c.must(fleettest.Eventually(func() error {
		if left, _ := filepath.Glob(c.path("*/" + journalDir + "/[0-9]*")); len(left) > 0 {
			return fmt.Errorf("results wait for ever: %s", strings.Join(left, " "))
		}
		return nil
	}))
}
