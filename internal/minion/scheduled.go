package minion

import (
	"context"
	"errors"
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/schedule"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
)

// startSchedule is for the first session, because a run needs the master's settings. The caller holds automation.mu.
func (d *daemon) startSchedule() {
	d.automation.clock = &schedule.Clock{Ctx: d.life, Log: d.log, Run: d.runScheduled}
	err := schedule.Answer(d.life, d.config, func(job string) {
		d.automation.mu.Lock()
		defer d.automation.mu.Unlock()
		d.planSchedule()
		d.planBeacons()
		d.automation.clock.RunNow(job)
	})
	if err != nil {
		d.log.Warn("changes to the schedule will wait for a restart: " + err.Error())
	}
	d.planSchedule()
	if call, wanted := d.startupCall(); wanted {
		go d.runOwn(pubsub.Run{Schedule: "startup_states", Call: call}, true)
	}
}

// planSchedule reads the schedule again. The caller holds automation.mu.
func (d *daemon) planSchedule() {
	book, err := schedule.Open(d.config, d.automation.pillar.At(schedule.Setting))
	if err != nil {
		d.log.Error(err.Error())
	}
	d.automation.clock.Set(book.Jobs())
}

func (d *daemon) startupCall() (call pubsub.Invocation, wanted bool) {
	switch d.config.Text("startup_states") {
	case "sls":
		return words.Typed("state.sls", function.Positional(d.config.Texts("sls_list"))), true
	case "top":
		return words.Typed("state.top", function.Positional(d.config.Text("top_file"))), true
	case "highstate":
		return pubsub.Invocation{Function: "state.highstate"}, true
	}
	return call, false
}

func (d *daemon) runScheduled(entry *schedule.Job) {
	d.runOwn(pubsub.Run{Schedule: entry.Name, Call: words.Typed(entry.Function, entry.Call()), Metadata: pack.Of(value.Of(entry.Metadata))}, entry.Return)
}

// runOwn runs a job that no master has published. Like any other it can be listed and killed, and a stopping daemon waits for it.
func (d *daemon) runOwn(run pubsub.Run, record bool) {
	request := pubsub.Job{JID: d.ownJID(), User: "schedule", Target: d.config.Text("id"), TargetKind: "glob", Calls: []pubsub.Invocation{run.Call}}
	if !d.intake.admit(request.JID) {
		return
	}
	ctx, cancel := context.WithCancelCause(d.life)
	j := &runningJob{job: &job{Job: request, agent: d.agent}, cancel: cancel}
	d.running.add(j)
	outcome := d.runIfAllowed(ctx, j.job)
	cancel(nil)
	d.running.remove(j.JID)
	d.intake.finish(j.JID)
	if outcome.Err != nil {
		d.log.Error(outcome.Err.Error(), "schedule", run.Schedule)
	}
	go func() {
		defer d.intake.work.Done()
		if run.Result = packed(j.JID, outcome); record {
			d.record(run)
		}
	}()
}

// ownJID returns the time in Salt's form, and never the same one twice.
func (d *daemon) ownJID() string {
	a := &d.automation
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastRun = max(a.lastRun+1, time.Now().UnixMicro())
	return JIDAt(time.UnixMicro(a.lastRun))
}

// JIDAt returns the id of a job that a minion starts by itself at some moment.
func JIDAt(moment time.Time) string {
	return strings.Replace(moment.UTC().Format("20060102150405.000000"), ".", "", 1)
}

// maxUnrecorded is how many runs may wait, in memory, for a master.
const maxUnrecorded = 100

func (d *daemon) record(run pubsub.Run) {
	defer d.automation.unrecorded.Add(-1)
	err := errors.New("too many wait for the master already")
	if d.automation.unrecorded.Add(1) <= maxUnrecorded {
		for refused := false; err != nil && !refused && d.life.Err() == nil; _, refused = errors.AsType[pubsub.Refusal](err) {
			_, err = ask(d.life, d.remote, pubsub.RecordRun, run)
		}
	}
	if err != nil {
		d.log.Error("a scheduled run is not in the job store: "+err.Error(), "schedule", run.Schedule)
	}
}
