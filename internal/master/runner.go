package master

import (
	"sync"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// runner is a function that runs on the master: "ctl run NAME".
type runner = function.Func[*operator, value.Value]

var runners func() *function.Registry[*runner]

// It is set here because some runners call others.
func init() { runners = sync.OnceValue(allRunners) }

func allRunners() *function.Registry[*runner] {
	return function.NewRegistry("runner", jobRunners(), manageRunners(), healthRunners(), cacheRunners(), explainRunners(), fileRunners(), auditRunners(), syncRunners(), mineRunners(), eventRunners(), orchestrationRunners(),
		functionRunners(), probeRunners(), topRunners())
}

// Runners describes every runner.
func Runners() function.Catalog { return runners() }

func declare[A, R any](info function.Info, run func(*operator, A) (R, error)) *runner {
	return function.DeclareThen(info, run, function.AsValue)
}

// printedAs is a result that an outputter other than its runner's usual one suits.
type printedAs struct {
	value.Value
	outputter string
}

func auditRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "audit.trail", Effect: function.Reads, Example: "count=20",
			Doc: "List who ran what and where, and who changed which key, oldest first."}, auditTrail),
	}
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
