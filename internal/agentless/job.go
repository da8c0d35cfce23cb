package agentless

import (
	"context"
	"errors"
	"fmt"
	"time"

	"brine/internal/control"
	"brine/internal/ctl"
	"brine/internal/master"
	"brine/internal/pack"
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
}

// rollOut gives the hosts their turns: the canaries first, and then a window or a wave at a time.
func (j *job) rollOut(turns master.Turns) {
	waiting, pace := j.hosts, j.request.Pace
	succeeded, working, failed := make(chan bool, len(waiting)), 0, 0
	await := func(leave int) {
		for ; working > leave || len(succeeded) > 0; working-- {
			if !<-succeeded {
				failed++
			}
		}
	}
	pause := func() {
		select {
		case <-time.After(pace.Pause):
		case <-j.ctx.Done():
		}
	}
	for canaries := pace.Canaries > 0; len(waiting) > 0 && failed <= turns.MayFail; canaries = false {
		room := turns.Window - working
		if canaries {
			room = pace.Canaries
		}
		for ; room > 0 && len(waiting) > 0; room, working, waiting = room-1, working+1, waiting[1:] {
			host := waiting[0]
			j.visits.Go(func() { j.takeTurn(host, succeeded) })
		}
		if canaries || turns.InWaves {
			await(0)
		} else {
			await(turns.Window - 1)
		}
		if canaries && failed > 0 {
			break
		}
		pause()
	}
	for _, host := range waiting {
		j.announce(host, pubsub.Result{Status: pubsub.Expired, Code: 1})
	}
}

func (j *job) takeTurn(host *candidate, succeeded chan<- bool) {
	v := j.newVisit(host)
	j.announce(host, pubsub.Result{Status: pubsub.Sent})
	j.announce(host, pubsub.Result{Status: pubsub.Running})
	result := j.work(v)
	v.end() // first, because ctl ends with the last result
	j.announce(host, result)
	succeeded <- result.Code == 0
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
