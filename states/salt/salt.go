// Package salt has the states of an orchestration, which runs on the master and
// drives minions. It may import states, control, event and the packages below them.
package salt

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"brine/internal/control"
	"brine/internal/event"
	"brine/internal/function"
	"brine/internal/program"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
	"brine/states"
	"brine/targeting"
)

var lacks = []string{"ret", "ret_config", "ret_kwargs", "roster", "orchestration_jid"}

// States returns the salt.* states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "salt.state", Lacks: lacks, Example: "- tgt: 'web*'\n- sls: [nginx]\n- batch: 25%",
			Doc: "Apply states on minions, from an orchestration."}, state),
		states.Declare(function.Info{Name: "salt.function", Lacks: lacks, Example: "- name: cmd.run\n- tgt: 'web*'\n- arg: [uptime]",
			Doc: "Call a function on minions, from an orchestration."}, callFunction),
		declareOwn("runner", "Runner", "- name: manage.up"),
		parallelRunners(),
		declareOwn("wheel", "Wheel", "- name: key.accept\n- match: web7"),
		states.Declare(function.Info{Name: "salt.wait_for_event", Lacks: []string{"node"}, Example: "- name: salt/minion/*/start\n- id_list: [web1, web2]",
			Doc: "Wait until an event has come from each of some minions."}, waitForEvent),
	}
}

// Master is the modules.Minion of an orchestration.
type Master interface {
	// Gather publishes a job, and returns how it has ended on each target.
	Gather(context.Context, control.Publication) ([]control.Event, error)
	// Call calls a function of a kind: "runner" or "wheel".
	Call(kind string, call pubsub.Invocation) (pubsub.Result, error)
	Listen(wants func(tag string) bool) *event.Listener
}

func masterOf(c *states.Context) (Master, error) {
	if master, ok := c.Minion.(Master); ok {
		return master, nil
	}
	return nil, errors.New(c.Function + " runs on the master; apply this file with '" + program.Command("salt-run") + " state.orchestrate'")
}

// Fleet is the arguments that say where and how a job goes.
type Fleet struct {
	Target      value.Value `arg:"tgt,required" doc:"The minions."`
	Kind        string      `arg:"tgt_type" alias:"expr_form" default:"glob" doc:"The kind of target, such as grain or compound."`
	Expect      *bool       `arg:"expect_minions" doc:"Fail if a targeted minion gives no result. The default is True for salt.state, and False for salt.function."`
	FailMinions []string    `arg:"fail_minions" doc:"Minions whose failure does not count."`
	Timeout     float64     `arg:"timeout" doc:"Seconds to wait for a minion that is connecting. A running job is always awaited."`
	Batch       string      `arg:"batch" doc:"How many minions work at once, or what share, such as 10%."`
	Subset      int         `arg:"subset" doc:"Pick this many of the minions at random."`
	Failhard    bool        `arg:"failhard" doc:"Start no more of a batch once a minion has failed, and end the orchestration."`
	SSH         bool        `arg:"ssh" doc:"Must be False: Brine reaches minions over its own connection."`
}

// gather leaves out the minions that gave no result, with a warning, unless they are expected.
func (f Fleet) gather(c *states.Context, name string, args function.Args, expect bool) ([]control.Event, error) {
	master, err := masterOf(c)
	if err != nil {
		return nil, err
	}
	if f.SSH {
		return nil, errors.New("Brine does not have salt-ssh; run a minion on the host, and remove the argument ssh")
	}
	request := control.Publication{Subset: f.Subset, Pace: control.Pace{Batch: f.Batch}, Timeout: time.Duration(f.Timeout * float64(time.Second))}
	request.Job.TargetKind, request.Job.Target = targeting.Given(f.Kind, f.Target)
	request.Job.Calls = []pubsub.Invocation{words.Typed(name, args)}
	if f.Batch != "" && (f.Failhard || c.Config.Bool("failhard")) {
		request.Pace.MaxFail = "0"
	}
	results, err := master.Gather(c.Ctx, request)
	return slices.DeleteFunc(results, func(r control.Event) bool {
		absent := r.Result.Status == pubsub.NotConnected && !f.expects(expect)
		if absent {
			c.Warn(r.Minion + " is not connected, and was left out; expect_minions: True makes that a failure")
		}
		return absent
	}), err
}

func (f Fleet) expects(byDefault bool) bool {
	if f.Expect != nil {
		return *f.Expect
	}
	return byDefault
}

func (f Fleet) mayFail(minion string) bool {
	for id := range strings.SplitSeq(strings.Join(f.FailMinions, ","), ",") {
		if strings.TrimSpace(id) == minion {
			return true
		}
	}
	return false
}

func failed(result pubsub.Result) bool { return result.Status != pubsub.Returned || result.Code != 0 }
