// Package mine has the functions with which minions publish values and read each
// other's. It may import modules, pubsub, targeting and the packages below them.
package mine

import (
	"context"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/pubsub"
	"brine/targeting"
)

// Functions returns the mine.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "mine.get", Effect: function.Reads, Example: "'web*' network.ip_addrs",
			Doc: "Return what the minions that a target matches have published.\nA pillar target must be exact: globs and patterns are taken as plain text."}, get),
		modules.Declare(function.Info{Name: "mine.update", Doc: "Run the functions of mine_functions, and publish their results."}, update),
		modules.Declare(function.Info{Name: "mine.send", Example: "addresses mine_function=network.ip_addrs eth0",
			Doc: "Run one function, and publish its result."}, send),
		modules.Declare(function.Info{Name: "mine.delete", Example: "network.ip_addrs", Doc: "Withdraw what this minion has published under a name."}, remove),
		modules.Declare(function.Info{Name: "mine.flush", Doc: "Withdraw all that this minion has published."}, flush),
		modules.Declare(function.Info{Name: "mine.valid", Effect: function.Pure, Doc: "Return the entries of mine_functions whose functions exist."}, valid),
	}
}

// Store keeps a fleet's mine. A modules.Minion that has a master is one.
type Store interface {
	ChangeMine(context.Context, pubsub.MineChange) error
	ReadMine(context.Context, pubsub.MineQuery) ([]pubsub.MineEntry, error)
}

func storeOf(h *modules.Host) Store {
	if store, ok := h.Minion.(Store); ok && h.Config.Text("file_client") != "local" {
		return store
	}
	return localStore{h}
}

// Question is the arguments of mine.get.
type Question struct {
	Target    value.Value `arg:"tgt,required" doc:"The minions whose values to return."`
	Functions value.Value `arg:"fun,required" doc:"The name that they have published under. A list, or names with commas between, gives a map for each."`
	Kind      string      `arg:"tgt_type" alias:"expr_form" default:"glob" doc:"The kind of target, such as grain or compound."`
}

// Ask puts the question to read, and gives the answer Salt's shape.
func (q Question) Ask(read func(pubsub.MineQuery) ([]pubsub.MineEntry, error)) (*value.Map, error) {
	var query pubsub.MineQuery
	query.TargetKind, query.Target = targeting.Given(q.Kind, q.Target)
	items, byFunction := value.Items(q.Functions)
	if query.Functions = value.Strs(items); !byFunction {
		query.Functions = slices.Compact(slices.Sorted(strings.SplitSeq(value.Str(q.Functions), ",")))
		byFunction = len(query.Functions) > 1
	}
	entries, err := read(query)
	answer := value.NewMap(0)
	for _, entry := range entries {
		published, err := entry.Value.Unpack()
		if err != nil {
			return nil, err
		}
		if byFunction {
			answer.Merge(value.MapOf(entry.Function, value.MapOf(entry.Minion, published)), false)
		} else {
			answer.Set(entry.Minion, published)
		}
	}
	return answer, err
}

type getArgs struct {
	Question
	ExcludeSelf bool `arg:"exclude_minion" doc:"Leave this minion's own values out."`
}

func get(h *modules.Host, args getArgs) (*value.Map, error) {
	id := h.Config.Text("id")
	return args.Ask(func(query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
		entries, err := storeOf(h).ReadMine(h.Ctx, query)
		return slices.DeleteFunc(entries, func(entry pubsub.MineEntry) bool { return args.ExcludeSelf && entry.Minion == id }), err
	})
}

type deleteArgs struct {
	Function string `arg:"fun,required" doc:"The name."`
}

func remove(h *modules.Host, args deleteArgs) (bool, error) {
	return true, storeOf(h).ChangeMine(h.Ctx, pubsub.MineChange{Delete: args.Function})
}

func flush(h *modules.Host, _ modules.NoArgs) (bool, error) {
	return true, storeOf(h).ChangeMine(h.Ctx, pubsub.MineChange{Clear: true})
}
