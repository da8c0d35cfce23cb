package engine

import (
	"context"
	"fmt"

	"brine/internal/value"
)

// start does a call's work: at once, or in the background if the state is a parallel one.
func (r *run) start(c *call, work func()) *Result {
	if r.host.Ctx.Err() != nil {
		r.stopped = true
		return r.record(newResult(c.Chunk, Failed, fmt.Sprintf("The run ended before this state: %v", context.Cause(r.host.Ctx))))
	}
	if r.host.Progress != nil {
		r.host.Progress(fmt.Sprintf("%s %s (%d of %d)", c.Chunk.FullName(), c.Chunk.ID, min(len(r.results)+1, len(r.steps)), len(r.steps)))
	}
	// A reload must wait for its state. A dry run keeps to one order, on which its forecast depends.
	if c.Parallel = c.flag("parallel") && !c.flag("reload_grains") && !c.flag("reload_pillar"); c.Parallel && !r.DryRun {
		c.detach()
		r.list(c.Result)
		go func() {
			defer close(c.done)
			work()
			r.announce(c.host, c.Result)
		}()
		return c.Result
	}
	work()
	r.number += max(c.calls-1, 0)
	r.reload(c)
	return r.record(c.Result)
}

// record lists a finished result, and ends the run if it fails hard.
func (r *run) record(result *Result) *Result {
	r.list(result)
	r.announce(r.host, result)
	if result.Status == Failed && !r.DryRun {
		failhard, given := result.Chunk.Args.Get("failhard")
		r.stopped = r.stopped || value.Truth(failhard) || !given && r.policy.failhard
	}
	return result
}

func (r *run) list(result *Result) {
	result.Number = r.number
	r.number++
	r.results = append(r.results, result)
}

// reload gives later states the code, the grains and the pillar that a state asks to have read again.
func (r *run) reload(c *call) {
	if r.ReloadModules != nil && c.altersModules() {
		r.ReloadModules()
	}
	if c.flag("reload_grains") {
		if err := r.host.Minion.ReloadGrains(r.host.Ctx); err != nil {
			c.fail(fmt.Errorf("reload_grains: %w", err))
		}
		r.host = r.host.WithGrains(r.host.Minion.Grains())
	}
	if c.flag("reload_pillar") {
		r.host = r.host.WithPillar(r.LoadPillar)
		if _, err := r.host.Pillar(); err != nil {
			c.fail(fmt.Errorf("reload_pillar: %w", err))
			r.stopped = true
		}
	}
}
