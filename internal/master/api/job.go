package api

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/value"
	"brine/pubsub"
	"brine/targeting"
)

// jobChunk is a chunk for one of the local clients.
type jobChunk struct {
	Target    value.Value   `arg:"tgt,required"`
	Functions value.Value   `arg:"fun,required"`
	Args      []value.Value `arg:"arg"`
	Keywords  *value.Map    `arg:"kwarg"`
	Kind      string        `arg:"tgt_type" alias:"expr_form"`
	Delimiter string        `arg:"delimiter"`
	Timeout   seconds       `arg:"timeout"`
	Full      bool          `arg:"full_return"`
	Batch     string        `arg:"batch"`
	Pause     seconds       `arg:"batch_wait"`
	Failhard  *bool         `arg:"failhard"`
	Subset    *int          `arg:"subset" alias:"sub"`
}

// Fields of Salt's that make no difference, because nobody polls; and those that Brine lacks.
var (
	tuningFields  = []string{"gather_job_timeout", "batch_presence_ping_timeout", "batch_presence_ping_gather_job_timeout", "listen"}
	lackingFields = []string{"ret", "ret_config", "ret_kwargs", "jid", "metadata", "raw", "module_executors", "executor_opts"}
)

// seconds is a field that holds a length of time.
type seconds struct{ time.Duration }

func (*seconds) Takes() string { return "seconds" }

func (s *seconds) Bind(v value.Value) error {
	var count float64
	if err := function.Convert(&count, v); err != nil || !(count >= 0 && count <= 1e9) {
		return errors.New("expected a number of seconds")
	}
	s.Duration = time.Duration(count * float64(time.Second))
	return nil
}

func (x *exchange) jobCommand(client string, chunk *value.Map) (command, error) {
	take(chunk, tuningFields...)
	for _, name := range lackingFields {
		if !value.Truth(chunk.At(name)) {
			chunk.Delete(name)
		}
	}
	given, err := bind[jobChunk](client, chunk, lackingFields...)
	if err != nil {
		return nil, fmt.Errorf("%w; the fields are tgt, fun and the like, and the function's own arguments go in arg or kwarg", err)
	}
	request, err := x.publication(client, given)
	caller := x.caller
	return func() ([]value.Value, error) {
		if client == "local_async" {
			receipt, err := x.master.Publish(caller, request)
			if receipt.JID == "" {
				return []value.Value{value.NewMap(0)}, err
			}
			return []value.Value{value.MapOf("jid", receipt.JID, "minions", receipt.Minions)}, err
		}
		results, err := x.master.Gather(x.r.Context(), caller, request)
		return answers(results, given.Full, client == "local_batch"), err
	}, err
}

func (x *exchange) publication(client string, given jobChunk) (request control.Publication, err error) {
	request = control.Publication{
		Delimiter: given.Delimiter, Timeout: cmp.Or(given.Timeout.Duration, x.config.Seconds("timeout")),
		Pace: control.Pace{Batch: given.Batch, Pause: given.Pause.Duration},
	}
	request.Job.TargetKind, request.Job.Target = targeting.Given(given.Kind, given.Target)
	switch client {
	case "local_batch":
		request.Pace.Batch = cmp.Or(given.Batch, "10%")
	case "local_subset":
		request.Subset = 3
	}
	if *cmp.Or(given.Failhard, new(x.config.Bool("failhard"))) {
		request.Pace.MaxFail = "0"
	}
	if given.Subset != nil {
		if request.Subset = *given.Subset; request.Subset < 1 {
			return request, errors.New("subset must be 1 or more")
		}
	}
	request.Job.Calls, err = x.calls(given)
	return request, err
}

// calls reads one function, or a list of them with a list of arguments for each.
func (x *exchange) calls(given jobChunk) (calls []pubsub.Invocation, err error) {
	names, several := value.Items(given.Functions)
	if !several {
		return []pubsub.Invocation{x.invocation(value.Str(given.Functions), given.Args, given.Keywords)}, nil
	}
	if given.Args == nil {
		given.Args = make([]value.Value, len(names))
	}
	if len(given.Args) != len(names) || given.Keywords.Len() > 0 {
		return nil, errors.New("with a list of functions, arg must hold a list for each of them, and kwarg nothing")
	}
	for i, name := range names {
		calls = append(calls, x.invocation(value.Str(name), value.Listed(given.Args[i]), nil))
	}
	return calls, nil
}

// answers returns one map of all minions, or one for each. As in Salt, a minion that gave no result has False.
func answers(results []control.Event, full, apart bool) (items []value.Value) {
	all := value.NewMap(len(results))
	for _, e := range results {
		var answer value.Value = value.Bool(false)
		if e.Result.Status == pubsub.Returned || len(e.Result.Value) > 0 {
			if answer = control.Answer(e.Result); full {
				answer = inFull(answer, e.Result)
			}
		}
		if apart {
			items = append(items, value.MapOf(e.Minion, answer))
		} else {
			all.Set(e.Minion, answer)
		}
	}
	if apart {
		return items
	}
	return []value.Value{all}
}

func inFull(answer value.Value, result pubsub.Result) *value.Map {
	full := value.MapOf("ret", answer, "retcode", result.Code, "jid", result.JID)
	if result.Outputter != "" {
		full.Set("out", value.String(result.Outputter))
	}
	return full
}
