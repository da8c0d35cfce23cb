package main

import (
	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/control"
	"brine/pubsub"
)

// paceFlags say how a job is rolled out.
type paceFlags struct {
	control.Pace
	pause    float64
	check    string
	failHard bool
}

func (p *paceFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&p.Batch, "batch-size", "b", "", "let only this `number` of minions, or a share such as 10%, work at once")
	flags.Float64Var(&p.pause, "batch-wait", 0, "`seconds` between one minion's end and the next one's start")
	flags.IntVar(&p.Canaries, "canary", 0, "run on this `number` of minions first, and stop unless all of them succeed")
	flags.StringVar(&p.MaxFail, "max-fail", "", "stop a batch once more than this `number` or share of minions have failed")
	flags.BoolVar(&p.failHard, "failhard", false, "the same as --max-fail 0")
	flags.StringVar(&p.check, "check", "", "a `function`, with its arguments, that must pass on each batch before the next starts")
}

// mayStop says whether the job can end before it has reached every minion.
func (p *paceFlags) mayStop() bool { return p.Canaries > 0 || p.MaxFail != "" || p.check != "" }

// apply adds the pace to a request that has its calls.
func (p *paceFlags) apply(request *control.Publication) error {
	paced := p.Batch != "" || p.Canaries > 0
	switch {
	case p.pause < 0 || p.Canaries < 0:
		return cli.Usage("--batch-wait and --canary cannot be negative")
	case paced && request.Queue > 0:
		return cli.Usage("--queue does not go with -b or --canary: a minion that comes back later would be outside the rollout")
	case p.Batch == "" && (p.MaxFail != "" || p.failHard), !paced && p.pause != 0:
		return cli.Usage("--max-fail, --failhard and --batch-wait need -b")
	case p.failHard && p.MaxFail != "":
		return cli.Usage("choose --failhard or --max-fail")
	}
	if request.Pace = p.Pace; p.failHard {
		request.Pace.MaxFail = "0"
	}
	if request.Pace.Pause = seconds(p.pause); p.check == "" {
		return nil
	}
	words, err := shellquote.Split(p.check)
	if err != nil || len(words) == 0 {
		return cli.Usage("--check takes a function with its arguments, such as 'service.status nginx'")
	}
	request.Job.Calls, request.Job.EndsInCheck = append(request.Job.Calls, pubsub.Invocation{Function: words[0], Words: words[1:]}), true
	return nil
}
