package engine

import (
	"fmt"

	"brine/internal/pack"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/event"
	"brine/pubsub"
)

// announce sends a finished result to the master's bus, if fire_event or the
// setting state_events asks for that. A dry run sends none, because a reactor would act on it.
func (r *run) announce(h *modules.Host, result *Result) {
	fire := result.Chunk.Args.At("fire_event")
	if r.DryRun || !r.policy.progressEvents && !value.Truth(fire) {
		return
	}
	sender := event.SenderOf(h)
	if sender == nil {
		return
	}
	jid, id, data := sender.JobID(), h.Config.Text("id"), value.MapOf("ret", result.Value())
	tag := fmt.Sprintf("salt/job/%s/prog/%s/%d", jid, id, result.Number)
	if fire == value.Bool(true) {
		fire = result.Name
	}
	if value.Truth(fire) {
		tag = fmt.Sprintf("salt/state_result/%s/%s/%.4000s", jid, id, value.Str(fire))
	} else {
		data.Set("len", value.Int(len(r.graph.Nodes)))
	}
	if err := survive(func() error { return sender.SendEvent(h.Ctx, pubsub.Event{Tag: tag, JID: jid, Data: pack.Of(data)}) }); err != nil {
		result.warn("the state's event was not sent: " + err.Error())
	}
}
