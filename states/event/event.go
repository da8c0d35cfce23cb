// Package event has the states that send an event. It may import states, modules and the packages below them.
package event

import (
	"cmp"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/event"
	"brine/states"
)

// States returns the event.* states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "event.send", Aliases: []string{"event.fire_master"}, Lacks: []string{"preload"},
			Example: "- data: {version: 7}", Doc: "Send an event to the master, on every run."}, send),
		states.Declare(function.Info{Name: "event.wait", Aliases: []string{"event.watch"}, Lacks: []string{"preload"},
			Example: "- watch:\n  - file: /etc/app.conf", Doc: "Send an event to the master if a watched state has changed."}, wait),
	}
}

type sendArgs struct {
	Name string `arg:"name,required" doc:"The event's tag."`
	event.Content
	ShowChanged bool `arg:"show_changed" default:"True" doc:"Report the event as a change."`
}

func send(c *states.Context, args sendArgs) (*states.Change, error) {
	var changes *value.Map
	if args.ShowChanged {
		changes = value.MapOf("tag", args.Name, "data", c.Args.At("data"))
	}
	return &states.Change{Comment: "Event would have been fired", Predicted: changes, Apply: func() (states.Outcome, error) {
		sent, err := event.Send(c.Host, event.SendArgs{Tag: args.Name, Content: args.Content})
		if err != nil || !sent {
			return states.Outcome{}, cmp.Or(err, event.ErrNoMaster)
		}
		return states.Outcome{Comment: "Event fired", Changes: changes}, nil
	}}, nil
}

func wait(c *states.Context, args sendArgs) (*states.Change, error) {
	return &states.Change{OnWatch: func() (*states.Change, error) { return send(c, args) }}, nil
}
