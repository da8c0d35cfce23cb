package agentless

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"brine/internal/control"
	"brine/internal/ctl"
	"brine/internal/pack"
	"brine/internal/rollout"
	"brine/internal/value"
	"brine/pubsub"
	"brine/targeting"
)

// job is one request on its way through the hosts.
type job struct {
	*Fleet
	ctx     context.Context
	request control.Publication
	tell    func(control.Event)
	target  *targeting.Target
	hosts   []*candidate
	pacing  sync.Mutex // the lock of its rollout
}

// rollOut gives the hosts their turns, and returns when the last has ended.
func (j *job) rollOut(pace *rollout.Rollout) {
	var open sync.WaitGroup
	defer open.Wait()
	if pace == nil {
		for _, host := range j.hosts {
			open.Go(func() { j.takeTurn(host) })
		}
		return
	}
	locked := func(work func()) {
		j.pacing.Lock()
		defer j.pacing.Unlock()
		work()
	}
	var turns []rollout.Turn
	for _, host := range j.hosts {
		open.Add(1)
		turns = append(turns, rollout.Turn{
			Start: func() bool {
				go func() {
					defer open.Done()
					succeeded := j.takeTurn(host)
					locked(func() { pace.Ended(succeeded) })
				}()
				return true
			},
			Skip: func() {
				defer open.Done()
				j.announce(host, pubsub.Result{Status: pubsub.Expired, Code: 1})
			},
		})
	}
	locked(func() { pace.Begin(turns) })
	context.AfterFunc(j.ctx, func() { locked(pace.Stop) })
}

func (j *job) takeTurn(host *candidate) (succeeded bool) {
	v := j.newVisit(host)
	j.announce(host, pubsub.Result{Status: pubsub.Sent})
	j.announce(host, pubsub.Result{Status: pubsub.Running})
	result := j.work(v)
	v.end() // first, because ctl ends with the last result
	j.announce(host, result)
	return result.Code == 0
}

func (j *job) announce(host *candidate, result pubsub.Result) {
	result.JID = j.request.Job.JID
	j.tell(control.Event{Minion: host.ID, Result: result})
}

func (j *job) work(v *visit) pubsub.Result {
	if matches, err := v.matches(); err != nil {
		return unanswered(fmt.Errorf("Nobody can tell whether the target matches it: %w", err))
	} else if !matches {
		return pubsub.Result{Status: ctl.Unmatched}
	}
	result, err := j.Task.run(v)
	if err != nil {
		return unanswered(err)
	}
	return result
}

// errLost marks a failure after which nobody knows what the job has done.
var errLost = errors.New("The connection was lost")

func unanswered(err error) pubsub.Result {
	status := pubsub.NotConnected
	if errors.Is(err, errLost) {
		status = pubsub.Lost
	}
	return pubsub.Result{Status: status, Value: pack.Of(value.String("Minion did not return. [" + err.Error() + "]")), Code: 1}
}

func returned(answer value.Value, code int) pubsub.Result {
	return pubsub.Result{Status: pubsub.Returned, Value: pack.Of(answer), Code: code}
}
