// Package event has the functions that send events to the master's bus. It may
// import modules, pubsub and the packages below them.
package event

import (
	"context"
	"errors"
	"slices"

	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/modules"
	"brine/pubsub"
)

// Functions returns the event.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "event.send", Example: "shop/deploy/done version=7", Lacks: []string{"preload"},
			Doc: "Send an event to the master.\nWithout a master it returns False."}, Send),
		modules.Declare(function.Info{Name: "event.fire_master", Example: "'{version: 7}' shop/deploy/done", Lacks: []string{"preload", "timeout"},
			Doc: "Send an event to the master, with the data first."}, fireMaster),
		modules.Declare(function.Info{Name: "event.fire", Example: "'{}' pillar_refresh",
			Doc: "Give the minion itself an event.\nIt acts on the tags fire_master, pillar_refresh, grains_refresh and module_refresh, and logs any other."}, fire),
	}
}

// Sender is a modules.Minion that can reach a bus.
type Sender interface {
	SendEvent(context.Context, pubsub.Event) error
	// JobID returns the id of the job that is running.
	JobID() string
}

// ErrNoMaster says that there is no bus to send to.
var ErrNoMaster = errors.New("there is no master to send an event to")

// SenderOf returns the way to a host's bus, or nil if it has no master.
func SenderOf(h *modules.Host) Sender {
	if sender, ok := h.Minion.(Sender); ok && h.Config.Text("file_client") != "local" {
		return sender
	}
	return nil
}

type fireArgs struct {
	Data value.Value `arg:"data,required" doc:"What the event says."`
	Tag  string      `arg:"tag,required" doc:"The event's tag."`
}

func fireMaster(h *modules.Host, args fireArgs) (bool, error) {
	sender := SenderOf(h)
	if sender == nil {
		h.Log.Warn(ErrNoMaster.Error(), "tag", args.Tag)
		return false, nil
	}
	return true, sender.SendEvent(h.Ctx, pubsub.Event{Tag: args.Tag, Data: pack.Of(args.Data)})
}

// Content is what an event says.
type Content struct {
	Data     *value.Map  `arg:"data" doc:"What the event says."`
	Environ  value.Value `arg:"with_env" doc:"Add the environment variables: True, or a list of names."`
	Grains   value.Value `arg:"with_grains" doc:"Add the grains: True, or a list of names."`
	Pillar   value.Value `arg:"with_pillar" doc:"Add the pillar: True, or a list of keys."`
	Envs     bool        `arg:"with_env_opts" doc:"Add saltenv and pillarenv."`
	Keywords *value.Map  `arg:"kwargs,keywords" doc:"More of what the event says."`
}

// SendArgs are the arguments of event.send.
type SendArgs struct {
	Tag string `arg:"tag,required" doc:"The event's tag."`
	Content
}

// Send is event.send.
func Send(h *modules.Host, args SendArgs) (bool, error) {
	data := value.NewMap(0)
	for _, extra := range []struct {
		key, function string
		wanted        value.Value
	}{{"environ", "environ.items", args.Environ}, {"grains", "grains.items", args.Grains}, {"pillar", "pillar.raw", args.Pillar}} {
		if !value.Truth(extra.wanted) {
			continue
		}
		all, err := h.Call(extra.function, function.Args{})
		if err != nil {
			return false, err
		}
		data.Set(extra.key, subset(all.(*value.Map), extra.wanted))
	}
	if args.Envs {
		pillarenv, _ := h.Config.Get("pillarenv")
		data.Update(value.MapOf("saltenv", h.Saltenv, "pillarenv", pillarenv))
	}
	data.Update(args.Keywords)
	data.Update(args.Data)
	return fireMaster(h, fireArgs{data, args.Tag})
}

func subset(all *value.Map, wanted value.Value) *value.Map {
	if wanted == value.Bool(true) {
		return all
	}
	some, names := all.Clone(), value.Strs(value.Listed(wanted))
	for _, key := range all.Keys() {
		if !slices.Contains(names, value.Str(key)) {
			some.DeleteKey(key)
		}
	}
	return some
}
