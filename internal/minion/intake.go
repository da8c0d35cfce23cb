package minion

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"brine/internal/extension"
	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
	"brine/pubsub"
	"brine/targeting"
)

// intake admits each job id once.
type intake struct {
	mu     sync.Mutex
	closed bool
	open   map[string]bool // running, or with a result that the master has not stored
	recent []string        // stored not long ago
	// carried were open when the session began, so its master may have sent them again, however long the copy takes.
	carried map[string]bool
	work    sync.WaitGroup // until each job's result is stored or on disk
}

const recentJobs = 256

// admit says whether a job is new and may start. It then counts as work.
func (in *intake) admit(jid string) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed || in.open[jid] || in.carried[jid] || slices.Contains(in.recent, jid) {
		return false
	}
	if in.open == nil {
		in.open = map[string]bool{}
	}
	in.open[jid] = true
	in.work.Add(1)
	return true
}

func (in *intake) finish(jid string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	delete(in.open, jid)
	in.recent = append(in.recent[max(0, len(in.recent)-recentJobs):], jid)
}

// beginSession must come before the session can take any result.
func (in *intake) beginSession() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.carried = maps.Clone(in.open)
}

func (in *intake) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
}

// take handles a published job.
func (d *daemon) take(s *session, request pubsub.Job) {
	if !isJID(request.JID) {
		_ = s.requests.Fail(errors.New("the master sent a job without a valid id"))
		return
	}
	if !d.intake.admit(request.JID) {
		if d.running.find(request.JID) != nil {
			s.requests.Post(pubsub.Reported.With(pubsub.Report{JID: request.JID}))
		}
		return
	}
	if request.Probe {
		go d.deliver(lost(request.JID), false)
		return
	}
	ctx, cancel := context.WithCancelCause(d.life)
	j := &runningJob{&job{Job: request, agent: d.agent}, cancel}
	d.running.add(j)
	go func() {
		result := d.work(ctx, j.job)
		cancel(nil)
		d.running.remove(j.JID)
		d.deliver(result, j.writes())
	}()
}

func lost(jid string) pubsub.Result {
	return ended(jid, pubsub.Lost, "Minion did not return. [It stopped while the job was running; the job is not run again]")
}

func ended(jid string, status pubsub.Status, why string) pubsub.Result {
	return pubsub.Result{JID: jid, Status: status, Value: pack.Of(value.String(why)), Code: 1}
}

// calls says whether any function of the job passes a test.
func (j *job) calls(test func(*modules.Func) bool) bool {
	return slices.ContainsFunc(j.Calls, func(call pubsub.Invocation) bool {
		f, err := Functions().Lookup(call.Function)
		return err == nil && test(f)
	})
}

// writes keeps to its first answer, even if another job syncs code. A user's function counts as one that writes.
func (j *job) writes() bool {
	j.judged.Do(func() {
		isUsers := func(c pubsub.Invocation) bool { return extension.MayDefine(j.agent.config, Functions(), c.Function) }
		j.mayWrite = j.calls(func(f *modules.Func) bool { return f.Effect == function.Writes }) || slices.ContainsFunc(j.Calls, isUsers)
	})
	return j.mayWrite
}

func (d *daemon) work(ctx context.Context, j *job) pubsub.Result {
	defer d.startReporting(j)()
	if err := j.checkTarget(ctx); err != nil {
		return ended(j.JID, pubsub.Declined, "Minion declined the job: "+err.Error())
	}
	if j.writes() {
		if err := d.noteStart(ctx, j.JID); err != nil {
			return ended(j.JID, pubsub.Declined, "Minion declined the job, because it could not make sure to run it only once: "+err.Error())
		}
	}
	started := time.Now()
	d.log.Info("running a job", "jid", j.JID, "function", j.Calls[0].Function, "user", j.User)
	outcome := d.runIfAllowed(ctx, j)
	d.log.Debug("finished a job", "jid", j.JID, "code", outcome.Code, "took", time.Since(started))
	if errors.Is(context.Cause(ctx), process.ErrLeaveRunning) && outcome.Err != nil {
		return lost(j.JID)
	}
	result := packed(j.JID, outcome)
	result.Secrets = pubsub.LimitSecrets(j.knownSecrets())
	return result
}

// noteStart makes sure that a job is never run twice. With its disk full or
// read-only, a minion must still take the command that mends that, so then the master keeps the note.
func (d *daemon) noteStart(ctx context.Context, jid string) error {
	if err := d.journal.start(jid); err != nil {
		d.log.Error("cannot write to the job journal: " + err.Error())
		_, err = ask(ctx, d.remote, pubsub.StartJob, jid)
		return err
	}
	return nil
}

func (j *job) checkTarget(ctx context.Context) error {
	target, err := targeting.Compile(j.Check)
	if err != nil {
		return err
	}
	matches, err := target.Match(targeting.Minion{
		ID:     j.agent.config.Text("id"),
		Grains: func() *value.Map { return j.agent.currentGrains().Map },
		Pillar: func() (*value.Map, error) { return j.Pillar(ctx, "", nil) },
	})
	if err == nil && (!matches || len(j.Calls) == 0) {
		return errors.New("by its own grains and pillar, the target does not match it")
	}
	return err
}

func packed(jid string, outcome Outcome) pubsub.Result {
	data, err := packWithin(outcome.Value)
	if err != nil {
		return packed(jid, failed(fmt.Errorf("the job ran, but its result cannot be sent: %w", err)))
	}
	return pubsub.Result{JID: jid, Status: pubsub.Returned, Value: data, Code: outcome.Code, Outputter: outcome.Outputter, Check: outcome.Check}
}

func packWithin(v value.Value) (data pack.Value, err error) {
	defer value.Catch(&err)
	data = pack.Of(v)
	return data, pubsub.CheckResult(data)
}
