package master

import (
	"cmp"
	"fmt"
	"time"

	"brine/internal/control"
	"brine/internal/schedule"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
	"brine/targeting"
)

// maxRun is the size of the largest scheduled run, with its result.
const maxRun = 16 << 20

// takeRun stores what a minion has run by itself. The master chooses the job's id, user and target.
func (m *master) takeRun(mn *minion, run pubsub.Run) (nothing pubsub.Nothing, err error) {
	defer value.Catch(&err)
	run.Call.Words = nil
	size := len(run.Call.Positional) + len(run.Call.Keywords) + len(run.Metadata) + len(run.Result.Value)
	if size > maxRun || len(run.Schedule)+len(run.Call.Function)+len(run.Result.Outputter) > 1000 {
		return nothing, fmt.Errorf("a scheduled run may take %d MiB, and its names 1000 bytes", maxRun>>20)
	}
	if err := cmp.Or(pubsub.CheckResult(run.Result.Value), m.throttle(mn, size)); err != nil {
		return nothing, err
	}
	j := &job{started: time.Now()}
	j.Job = pubsub.Job{JID: m.nextJID(j.started), User: "schedule", Target: mn.id, TargetKind: targeting.Glob, Calls: []pubsub.Invocation{run.Call}}
	result := pubsub.Result{JID: j.JID, Status: pubsub.Returned, Value: run.Result.Value, Code: run.Result.Code, Outputter: run.Result.Outputter}
	record := store.Job{JID: j.JID, Started: j.started, Request: m.requestOf(j, []match{{minion: mn}}, true)}
	if err := m.store.AddRun(record, m.forStoring(mn, j, result)); err != nil {
		return nothing, err
	}
	return nothing, m.events.Offer(m.ctx, "salt/job/"+j.JID+"/ret/"+mn.id, func() {
		metadata, _ := run.Metadata.UnpackMap()
		m.announceResult(mn, j, result, value.MapOf("schedule", run.Schedule, "metadata", metadata))
	})
}

// startSchedule runs the runners of the master's own schedule. Of several masters, each keeps time and one acts.
func (m *master) startSchedule() {
	clock := &schedule.Clock{Ctx: m.ctx, Log: m.log, Run: func(job *schedule.Job) {
		if !m.partners.leads() {
			return
		}
		o := &operator{master: m, caller: control.Self()}
		o.caller.Who = "the master's schedule, for " + job.Name
		if err := o.perform("runner", words.Typed(job.Function, job.Call())); err != nil {
			m.logFailure(fmt.Errorf("the scheduled job %s: %w", job.Name, err))
		}
	}}
	clock.Set(m.config.Map(schedule.Setting))
}
