package master

import (
	"errors"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

func orchestrationRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "state.orchestrate", Aliases: []string{"state.orch", "state.sls"}, Example: "orch.release pillar='{version: 7}'",
			Output: "highstate", Lacks: []string{"pillar_enc", "orchestration_jid"},
			Doc: "Apply SLS files on the master, whose salt.* states drive the minions."}, orchestrate),
		declare(function.Info{Name: "state.orchestrate_show_sls", Aliases: []string{"state.orch_show_sls"}, Effect: function.Reads, Example: "orch.release",
			Lacks: []string{"pillar_enc"}, Doc: "Show what an orchestration renders to."}, showOrchestration),
	}
}

type orchestrateArgs struct {
	Mods      []string    `arg:"mods,required" doc:"SLS files, with commas between them."`
	Saltenv   string      `arg:"saltenv" doc:"The environment of the SLS files."`
	Test      *bool       `arg:"test" doc:"Report what would change, and change nothing."`
	Exclude   value.Value `arg:"exclude" doc:"SLS files to leave out, or a list of {id: ID} and {sls: GLOB}."`
	Pillar    *value.Map  `arg:"pillar" doc:"Data to merge over the master's own pillar."`
	Pillarenv string      `arg:"pillarenv" doc:"The environment of the pillar."`
}

// onMaster calls a state.* function on the master, and returns its masked result below the master's id.
func (o *operator) onMaster(name string, args orchestrateArgs) (*value.Map, error) {
	call := function.Keywords("mods", args.Mods, "saltenv", args.Saltenv, "test", args.Test, "pillar", args.Pillar, "pillarenv", args.Pillarenv)
	if args.Exclude != nil {
		call.Keywords.Set("exclude", args.Exclude)
	}
	result, err := o.hostCall(name, call)
	return value.MapOf(o.identity().config.Text("id"), result), err
}

func orchestrate(o *operator, args orchestrateArgs) (*value.Map, error) {
	results, err := o.onMaster("state.sls", args)
	status, _ := errors.AsType[modules.Exit](err)
	return value.MapOf("data", results, "outputter", "highstate", "retcode", int(status)), err
}

func showOrchestration(o *operator, args orchestrateArgs) (*value.Map, error) {
	return o.onMaster("state.show_sls", args)
}
