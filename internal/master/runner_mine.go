package master

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/mine"
	"brine/pubsub"
)

func mineRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "mine.get", Effect: function.Reads, Example: "'web*' network.ip_addrs",
			Doc: "Return what the minions that a target matches have published.\nOnly cache.mine shows entries that have an allow_tgt."},
			func(o *operator, q mine.Question) (*value.Map, error) { return q.Ask(o.readOpenMine) }),
		declare(function.Info{Name: "mine.update", Example: "'web*'", Doc: "Have minions publish their mine_functions again."}, updateMine),
		declare(function.Info{Name: "cache.mine", Effect: function.Reads, Example: "'web*'", Doc: "Return all that each minion has published."}, cachedMine),
		declare(function.Info{Name: "cache.clear_mine", Example: "'web*'", Doc: "Remove all that minions have published."},
			func(o *operator, args targetArgs) (bool, error) {
				return o.clearMine(args, pubsub.MineChange{Clear: true})
			}),
		declare(function.Info{Name: "cache.clear_mine_func", Example: "'web*' clear_mine_func_flag=network.ip_addrs", Doc: "Remove what minions have published under one name."},
			func(o *operator, args clearMineArgs) (bool, error) {
				return o.clearMine(args.targetArgs, pubsub.MineChange{Delete: args.Name})
			}),
	}
}

// readOpenMine reads what every minion may read.
func (m *master) readOpenMine(query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
	target, err := m.parseTarget(query.TargetKind, query.Target, "")
	if err != nil {
		return nil, err
	}
	return m.readMine(target, query.Functions, func(pubsub.MineEntry) bool { return false })
}

// runForPillar is saltutil.runner in a pillar file. Whatever else it might call could wait for that very pillar.
func (m *master) runForPillar(name string, args function.Args) (value.Value, error) {
	if name != "mine.get" {
		return nil, fmt.Errorf("a pillar file may call the runner mine.get, and not %s", name)
	}
	if m.store == nil { // in a Depot
		return nil, errNoMaster
	}
	read := func(query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
		if target, err := m.parseTarget(query.TargetKind, query.Target, ""); err == nil && target.UsesPillar() {
			return nil, errors.New("a pillar file cannot target by pillar; use ids or grains")
		}
		return m.readOpenMine(query)
	}
	return function.Declare(function.Info{Name: name}, func(_ *master, q mine.Question) (value.Value, error) { return q.Ask(read) }).Call(m, args)
}

type updateMineArgs struct {
	Target    string      `arg:"tgt,required" doc:"The minions."`
	Kind      string      `arg:"tgt_type" default:"glob" doc:"The kind of target, such as grain or compound."`
	Clear     bool        `arg:"clear" doc:"Remove all else that they have published."`
	Functions value.Value `arg:"mine_functions" doc:"A map or a list of functions, in place of the configured ones."`
}

func updateMine(o *operator, args updateMineArgs) (*value.Map, error) {
	return execute(o, executeArgs{
		Target: args.Target, Kind: args.Kind, Function: "mine.update",
		Keywords: value.MapOf("clear", args.Clear, "mine_functions", args.Functions),
	})
}

func cachedMine(o *operator, args targetArgs) (*value.Map, error) {
	return o.eachMatch(args, func(mn *minion) (value.Value, error) {
		entries, err := o.mineOf(mn)
		published := value.NewMap(len(entries))
		for _, entry := range entries {
			v, unpackErr := entry.Value.Unpack()
			published.Set(entry.Function, v)
			err = errors.Join(err, unpackErr)
		}
		return published, err
	})
}

type clearMineArgs struct {
	targetArgs
	Name string `arg:"clear_mine_func_flag,required" doc:"The name."`
}

func (o *operator) clearMine(args targetArgs, change pubsub.MineChange) (bool, error) {
	_, err := o.eachMatch(args, func(mn *minion) (value.Value, error) {
		_, err := o.changeMine(mn, change)
		return nil, err
	})
	return true, err
}
