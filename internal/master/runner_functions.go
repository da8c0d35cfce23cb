package master

import (
	"cmp"
	"errors"
	"slices"

	"brine/internal/control"
	"brine/internal/extension"
	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	"brine/pubsub"
)

func functionRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "salt.cmd", Example: "cmd.run uptime", Doc: "Call an execution function on the master."}, callOnMaster),
		declare(function.Info{Name: "salt.execute", Example: "'web*' cmd.run arg='[uptime]'", Lacks: []string{"timeout", "ret", "jid"},
			Doc: "Call an execution function on minions, and return each one's result."}, execute),
		declare(function.Info{Name: "survey.hash", Example: "'*' pkg.version openssl", Lacks: []string{"survey_sort"},
			Doc: "Call an execution function on minions, and group them by result, the smallest group first."}, survey),
	}
}

type functionArgs struct {
	Function   string        `arg:"fun,required" doc:"The execution function."`
	Positional []value.Value `arg:"args,variadic" doc:"Its arguments."`
	Keywords   *value.Map    `arg:"kwargs,keywords" doc:"Its keywords."`
}

func callOnMaster(o *operator, args functionArgs) (value.Value, error) {
	return o.hostCall(args.Function, function.Args{Positional: args.Positional, Keywords: args.Keywords})
}

// hostCall calls an execution function on the master, and masks what it gives.
func (o *operator) hostCall(name string, args function.Args) (value.Value, error) {
	host, s := o.host(o.lifetime())
	defer extension.Attach(host)()
	result, err := host.Call(name, args)
	if _, exited := err.(modules.Exit); err != nil && !exited { //nolint:errorlint // as in modules.Declare
		return nil, errors.New(s.masker().Text(err.Error()))
	}
	return s.masker().Value(result), err
}

type executeArgs struct {
	Target     string        `arg:"tgt,required" doc:"The minions."`
	Function   string        `arg:"fun,required" doc:"The execution function."`
	Positional []value.Value `arg:"arg" doc:"Its arguments."`
	Kind       string        `arg:"tgt_type" default:"glob" doc:"The kind of target, such as grain or compound."`
	Keywords   *value.Map    `arg:"kwarg" doc:"Its keywords."`
}

func execute(o *operator, args executeArgs) (*value.Map, error) {
	call := words.Typed(args.Function, function.Args{Positional: args.Positional, Keywords: args.Keywords})
	job := pubsub.Job{Target: args.Target, TargetKind: args.Kind, Calls: []pubsub.Invocation{call}}
	results, err := o.gather(o.lifetime(), control.Publication{Job: job})
	answers := value.NewMap(len(results))
	for _, r := range results {
		answers.Set(r.Minion, control.Answer(r.Result))
	}
	return answers, err
}

type surveyArgs struct {
	Target string `arg:"tgt,required" doc:"The minions."`
	functionArgs
	Kind string `arg:"tgt_type" default:"glob" doc:"The kind of target, such as grain or compound."`
}

func survey(o *operator, args surveyArgs) (groups []*value.Map, err error) {
	answers, err := execute(o, executeArgs{args.Target, args.Function, args.Positional, args.Kind, args.Keywords})
	pools := map[string]*value.List{}
	for id, answer := range answers.All() {
		text := value.Str(answer)
		if pools[text] == nil {
			pools[text] = value.NewList()
			groups = append(groups, value.MapOf("pool", pools[text], "result", text))
		}
		pools[text].Append(id)
	}
	size := func(group *value.Map) int { return len(value.Listed(group.At("pool"))) }
	slices.SortStableFunc(groups, func(a, b *value.Map) int { return cmp.Compare(size(a), size(b)) })
	return groups, err
}
