package fault_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"brine/internal/control"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
)

// order is a job that the master has acknowledged. Each run of it adds its number to the minion's file.
type order struct {
	number  int
	jid     string
	targets []string
	queued  bool
}

// operators is how many publish at once.
const operators = 4

func (c *chaos) publishJobs(seed uint64) []order {
	orders := make([][]order, operators)
	var group sync.WaitGroup
	for operator := range operators {
		group.Go(func() { orders[operator] = c.publishShare(operator, rand.New(rand.NewPCG(seed, uint64(1+operator)))) })
	}
	group.Wait()
	return slices.Concat(orders...)
}

func (c *chaos) publishShare(first int, random *rand.Rand) (orders []order) {
	pace := time.Tick(200 * time.Millisecond)
	for number := first; len(orders) < jobCount/operators && c.t.Context().Err() == nil; number += operators {
		<-pace
		o := order{number: number, queued: random.IntN(2) == 0}
		for _, i := range random.Perm(len(c.minions))[:[]int{1, 2, 3, 5, 8, len(c.minions)}[random.IntN(6)]] {
			o.targets = append(o.targets, c.minions[i])
		}
		slices.Sort(o.targets)
		pause := []string{":", ":", ":", "sleep 0.2", "sleep 3"}[random.IntN(5)]
		args := []string{"--async", "-L", strings.Join(o.targets, ","), "cmd.run", fmt.Sprintf(`echo %d >>"$RAN"; %s; echo %[1]d`, number, pause)}
		if o.queued {
			args = append(args, "--queue=1h")
		}
		if output, err := c.CtlOn(c.Masters[random.IntN(len(c.Masters))], args...); err == nil {
			o.jid = jidIn(output)
			orders = append(orders, o)
			c.acknowledged.Add(1)
		}
	}
	return orders
}

// countRuns also covers the jobs that the master died before acknowledging.
func (c *chaos) countRuns() map[string]map[string]int {
	runs := map[string]map[string]int{}
	for _, id := range c.minions {
		runs[id] = map[string]int{}
		for number := range strings.FieldsSeq(c.read("ran/" + id)) {
			if runs[id][number]++; runs[id][number] > 1 {
				c.t.Errorf("%s ran job number %s twice", id, number)
			}
		}
	}
	return runs
}

func (c *chaos) checkOrders(orders []order) {
	runs, statuses, ran := c.countRuns(), map[pubsub.Status]int{}, 0
	c.editStore(func(s *store.Store) {
		for _, o := range orders {
			for _, result := range c.resultsOf(s, o) {
				count := runs[result.Minion][strconv.Itoa(o.number)]
				if fault := c.judge(o, result, count > 0); fault != "" {
					c.t.Errorf("job %s (number %d) on %s is %q: %s", o.jid, o.number, result.Minion, result.Status, fault)
				}
				statuses[result.Status]++
				ran += count
			}
		}
	})
	c.t.Logf("%d jobs acknowledged, %d runs; final statuses: %v", len(orders), ran, statuses)
}

func (c *chaos) resultsOf(s *store.Store, o order) []store.Result {
	job, err := s.Job(o.jid)
	if job == nil {
		c.t.Fatalf("the acknowledged job %s is lost: %v", o.jid, err)
	}
	job.Pending = []byte("open") // so that an open status is not taken for lost
	results, err := s.Results(job)
	c.must(err)
	if !slices.EqualFunc(results, o.targets, func(r store.Result, id string) bool { return r.Minion == id }) {
		c.t.Errorf("job %s went to %v, but has the statuses %v", o.jid, o.targets, results)
	}
	return results
}

// judge says what is wrong with how a job ended on a minion, or "".
func (c *chaos) judge(o order, result store.Result, ran bool) string {
	mayDie := slices.Contains(c.mortal, result.Minion)
	switch answer := value.Str(control.Answer(result.Result)); {
	case result.Status.Open():
		return "that is not final"
	case result.Status == pubsub.Returned && (!ran || answer != strconv.Itoa(o.number)):
		return fmt.Sprintf("it answered %q, and ran: %v", answer, ran)
	case result.Status == pubsub.Returned, result.Status == pubsub.Lost && mayDie:
		return ""
	case ran:
		return "it ran, but its result is gone"
	case o.queued:
		return "it was queued, but never ran"
	}
	return ""
}
