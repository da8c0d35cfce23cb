package salt

import (
	"context"
	"errors"
	"fmt"
	"time"

	"brine/internal/event"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/states"
)

type waitArgs struct {
	Tags    string   `arg:"name,required" doc:"A glob for the events' tags."`
	IDs     []string `arg:"id_list,required" doc:"What must have been seen, once each: as a rule, ids of minions."`
	Field   string   `arg:"event_id" default:"id" doc:"The field of an event that holds it."`
	Timeout float64  `arg:"timeout" default:"300" doc:"Seconds to wait."`
}

func waitForEvent(c *states.Context, args waitArgs) (*states.Change, error) {
	master, err := masterOf(c)
	return &states.Change{Comment: fmt.Sprintf("Orchestration would wait for event '%s'", args.Tags), Apply: func() (states.Outcome, error) {
		listener := master.Listen(pattern.CompileGlob(args.Tags).Match)
		defer listener.Close()
		ctx, cancel := context.WithTimeoutCause(c.Ctx, time.Duration(args.Timeout*float64(time.Second)), errors.New("Timeout value reached."))
		defer cancel()
		return args.await(ctx, listener)
	}}, err
}

func (a waitArgs) await(ctx context.Context, listener *event.Listener) (outcome states.Outcome, err error) {
	started, awaited, seen := time.Now(), map[string]bool{}, value.NewList()
	for _, id := range a.IDs {
		awaited[id] = true
	}
	for len(awaited) > 0 {
		e, err := listener.Next(ctx)
		if err != nil {
			return outcome, err
		}
		for _, id := range a.idsIn(e) {
			if awaited[value.Str(id)] {
				delete(awaited, value.Str(id))
				seen.Append(id)
				outcome.Changes = value.MapOf("minions_seen", seen)
			}
		}
	}
	outcome.Comment = fmt.Sprintf("All events seen in %.3f seconds.", time.Since(started).Seconds())
	return outcome, nil
}

func (a waitArgs) idsIn(e event.Event) []value.Value {
	data, _ := e.Data.UnpackMap() // an event that cannot be read names nobody
	if inner, isMap := data.At("data").(*value.Map); isMap && data.At(a.Field) == nil {
		data = inner
	}
	return value.Listed(data.At(a.Field))
}
