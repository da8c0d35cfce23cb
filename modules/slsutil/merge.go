package slsutil

import (
	"errors"
	"strings"

	"brine/internal/merge"
	"brine/internal/value"
	"brine/modules"
)

type updateArgs struct {
	Dest      *value.Map `arg:"dest,required" doc:"The map to change."`
	Update    *value.Map `arg:"upd,required" doc:"The map whose values win."`
	Recursive bool       `arg:"recursive_update" default:"True" doc:"Merge nested maps, instead of replacing them."`
	JoinLists bool       `arg:"merge_lists" doc:"Add to a list the items that it lacks, instead of replacing it."`
}

func update(_ *modules.Host, a updateArgs) (*value.Map, error) {
	if a.Dest == nil {
		return nil, errors.New("slsutil.update: dest must be a map")
	}
	strategy := merge.Overwrite
	if a.Recursive {
		strategy = merge.Recurse
	}
	strategy.Into(a.Dest, a.Update, a.JoinLists)
	return a.Dest, nil
}

type strategyArgs struct {
	Strategy  string `arg:"strategy" default:"smart" doc:"smart, recurse, overwrite, aggregate, list or none."`
	Renderer  string `arg:"renderer" default:"yaml" doc:"What made the maps. For yamlex, smart means aggregate."`
	JoinLists bool   `arg:"merge_lists" doc:"Add to a list the items that it lacks, instead of replacing it."`
}

func (a strategyArgs) merged(earlier, later *value.Map) (*value.Map, error) {
	strategy, err := merge.Parse(a.Strategy)
	if err != nil {
		return nil, err
	}
	if strategy == merge.Smart && strings.Contains(a.Renderer, "yamlex") {
		strategy = merge.Aggregate
	}
	return strategy.Merged(earlier, later, a.JoinLists), nil
}

type mergeArgs struct {
	Earlier *value.Map `arg:"obj_a,required" doc:"A map."`
	Later   *value.Map `arg:"obj_b,required" doc:"The map whose values win."`
	strategyArgs
}

func mergeTwo(_ *modules.Host, a mergeArgs) (*value.Map, error) { return a.merged(a.Earlier, a.Later) }

type mergeAllArgs struct {
	Maps []*value.Map `arg:"lst,required" doc:"The maps. Later values win."`
	strategyArgs
}

func mergeAll(_ *modules.Host, a mergeAllArgs) (all *value.Map, err error) {
	for _, m := range a.Maps {
		if all, err = a.merged(all, m); err != nil {
			return nil, err
		}
	}
	return all, nil
}
