package master

import (
	"strings"
	"sync"
	"time"

	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	"brine/pubsub"
)

// runner is a function that runs on the master: "ctl run NAME".
type runner = function.Func[*operator, value.Value]

var runners = sync.OnceValue(func() *function.Registry[*runner] {
	return function.NewRegistry("runner", jobRunners, manageRunners, healthRunners, cacheRunners, fileRunners, auditRunners, mineRunners)
})

// Runners describes every runner.
func Runners() function.Catalog { return runners() }

func declare[A, R any](info function.Info, run func(*operator, A) (R, error)) *runner {
	return function.Declare(info, func(o *operator, args A) (value.Value, error) {
		result, err := run(o, args)
		return value.Of(result), err
	})
}

// printedAs is a result that an outputter other than its runner's usual one suits.
type printedAs struct {
	value.Value
	outputter string
}

func (o *operator) run(call pubsub.Invocation) (result pubsub.Result, err error) {
	defer value.Catch(&err)
	f, err := runners().Lookup(call.Function)
	if err != nil {
		return result, err
	}
	if f.Effect == function.Writes {
		o.logFailure(o.store.Audit(store.Entry{At: time.Now(), Who: o.caller.Who, Action: "run " + f.Name, Subject: strings.Join(call.Words, " ")}))
	}
	v, err := f.Call(o, words.Args(&f.Signature, call, nil))
	if err != nil {
		return result, err
	}
	result.Outputter = f.Output
	if special, ok := v.(printedAs); ok {
		v, result.Outputter = special.Value, special.outputter
	}
	result.Value = pack.Of(v)
	return result, nil
}

var auditRunners = []*runner{
	declare(function.Info{Name: "audit.trail", Effect: function.Reads, Example: "count=20",
		Doc: "List who ran what and where, and who changed which key, oldest first."}, auditTrail),
}

type trailArgs struct {
	Count int `arg:"count" default:"100" doc:"How many of the last entries to list."`
}

func auditTrail(o *operator, args trailArgs) (entries []*value.Map, err error) {
	trail, err := o.store.Trail(args.Count)
	for _, e := range trail {
		entries = append(entries, value.MapOf("time", e.At.UTC().Format(time.RFC3339), "user", e.Who, "action", e.Action, "subject", e.Subject, "jid", e.JID))
	}
	return entries, err
}

type noArgs = modules.NoArgs
