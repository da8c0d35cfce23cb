package metrics

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"brine/internal/event"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
)

// counts follows the events of jobs and runners. What no event tells, it reads from the store once a job has closed.
type counts struct {
	Master
	settling sync.Mutex

	mu                             sync.Mutex
	jobs, results, states, runners map[string]int
	latencies                      map[string]*histogram
	unsettled                      map[string]*openJob
}

// openJob is a job that has not been counted in full.
type openJob struct {
	started time.Time
	awaited int             // results; below 0 if that is not known
	trimmed map[string]bool // the minions whose state runs were too large for an event
}

// zeros lists labels from the start, so that rate() sees their first rise.
func zeros(words ...string) map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		counts[word] = 0
	}
	return counts
}

func newCounts(m Master) *counts {
	return &counts{
		Master: m, jobs: zeros("other"), runners: zeros("succeeded", "failed"), states: zeros("unchanged", "changed", "pending", "failed"),
		results:   zeros("succeeded", "failed", "declined", "not_connected", "expired", "lost"),
		latencies: map[string]*histogram{"state": {}, "other": {}}, unsettled: map[string]*openJob{},
	}
}

// split returns the job's id in a tag such as salt/job/JID/ret/ID, and what the tag tells, such as "job ret".
func split(tag string) (jid, what string) {
	if parts := strings.SplitN(tag, "/", 5); len(parts) >= 4 && parts[0] == "salt" {
		return parts[2], parts[1] + " " + parts[3]
	}
	return "", ""
}

func isCounted(tag string) bool {
	_, what := split(tag)
	return what == "job new" || what == "job ret" || what == "run ret"
}

func outcome(data *value.Map) string {
	if value.Truth(data.At("success")) {
		return "succeeded"
	}
	return "failed"
}

func (c *counts) take(e event.Event) {
	data, _ := e.Data.Pick([]string{"fun", "minions", "id", "success", "out"}) // the master has packed it
	var run *value.Map
	if data.At("out") == value.String("highstate") {
		run, _ = e.Data.Pick([]string{"return"})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch jid, what := split(e.Tag); what {
	case "job new":
		c.takeJob(jid, data)
	case "job ret":
		c.takeResult(jid, data, run)
	default:
		c.runners[outcome(data)]++
	}
}

func (c *counts) takeJob(jid string, data *value.Map) {
	label := "other" // users' own functions, and typing errors, have no bound
	if signature, err := c.Functions().Signature(value.Str(data.At("fun"))); err == nil {
		label = signature.Name
	}
	c.jobs[label]++
	j := &openJob{started: time.Now(), awaited: -1, trimmed: map[string]bool{}}
	if targets, listed := value.Items(data.At("minions")); listed {
		j.awaited = len(targets)
	}
	c.unsettled[jid] = j
}

// takeResult gets a run if the result is that of states.
func (c *counts) takeResult(jid string, data, run *value.Map) {
	c.results[outcome(data)]++
	c.takeStates(run.At("return"))
	j, kind := c.unsettled[jid], "other"
	if run != nil {
		kind = "state"
	}
	if j == nil { // a scheduled run, or a job from before this master's start
		j = &openJob{awaited: 1, trimmed: map[string]bool{}}
	} else if !j.started.IsZero() {
		c.latencies[kind].add(time.Since(j.started).Seconds())
	}
	if run.At("return") == event.Trimmed {
		j.trimmed[value.Str(data.At("id"))] = true
	}
	if j.awaited--; j.awaited == 0 && len(j.trimmed) == 0 {
		delete(c.unsettled, jid)
	} else {
		c.unsettled[jid] = j
	}
}

func (c *counts) takeStates(run value.Value) {
	states, _ := run.(*value.Map)
	for _, v := range states.All() {
		switch state, _ := v.(*value.Map); {
		case !state.Has("result"):
		case state.At("result") == nil:
			c.states["pending"]++
		case !value.Truth(state.At("result")):
			c.states["failed"]++
		case value.Truth(state.At("changes")):
			c.states["changed"]++
		default:
			c.states["unchanged"]++
		}
	}
}

// settleUntil keeps unsettled small while nobody asks for the figures.
func (c *counts) settleUntil(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(30 * time.Second):
			c.settle()
		}
	}
}

// settle counts the rest of the jobs that have closed. If the store fails, they wait for the next time.
func (c *counts) settle() {
	c.settling.Lock()
	defer c.settling.Unlock()
	c.mu.Lock()
	jids := slices.Collect(maps.Keys(c.unsettled))
	c.mu.Unlock()
	for _, jid := range slices.DeleteFunc(jids, c.IsOpen) {
		record, err := c.Store.Job(jid)
		var results []store.Result
		if record != nil && len(record.Pending) > 0 { // it is about to be sent, or to be closed
			continue
		} else if record != nil {
			results, err = c.Store.Results(record)
		}
		if err != nil {
			return
		}
		c.takeStored(jid, results)
	}
}

func (c *counts) takeStored(jid string, results []store.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	j := c.unsettled[jid]
	if delete(c.unsettled, jid); j == nil {
		return
	}
	for _, r := range results {
		if j.trimmed[r.Minion] {
			run, _ := r.Value.Unpack() // the store has checked it
			c.takeStates(run)
		} else if r.Status != pubsub.Returned && !r.Status.Open() && !j.started.IsZero() {
			c.results[strings.ReplaceAll(string(r.Status), " ", "_")]++
		}
	}
}

func (c *counts) text(gauges []Gauge) string {
	var p page
	for _, g := range gauges {
		p.gauge(g)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	p.counter("brine_jobs_total", "Jobs that this master has published.", "function", c.jobs)
	p.counter("brine_job_results_total", "How jobs have ended, for each of their targets.", "outcome", c.results)
	p.counter("brine_states_total", "States that minions have run.", "outcome", c.states)
	p.counter("brine_runner_calls_total", "Runners that have ended.", "outcome", c.runners)
	p.histograms("brine_job_latency_seconds", "The time from publishing a job to a minion's result.", "kind", c.latencies)
	return p.String()
}
