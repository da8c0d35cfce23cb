package minion

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/pubsub"
)

// commandLists limit commands in Salt. Brine lacks them, and does not run as if it had them.
var commandLists = []string{pubsub.CommandBlacklist, pubsub.CommandWhitelist}

// checkRestrictions refuses calls that some grains, or a pillar, rule out.
func checkRestrictions(facts *value.Map, where string, calls []pubsub.Invocation) error {
	for _, call := range calls {
		if value.Truth(facts.At(pubsub.Blackout)) && call.Function != "saltutil.refresh_pillar" &&
			!slices.Contains(value.Strs(value.Listed(facts.At(pubsub.BlackoutWhitelist))), call.Function) {
			return fmt.Errorf("Minion in blackout mode. Set '%s' to False in its %s, or add %s to %s", pubsub.Blackout, where, call.Function, pubsub.BlackoutWhitelist)
		}
		for _, key := range commandLists {
			if strings.HasPrefix(call.Function, "cmd.") && value.Truth(facts.At(key)) {
				return fmt.Errorf("Brine cannot limit commands by %s, and so runs none; remove it from the minion's %s, and use publisher_acl", key, where)
			}
		}
	}
	return nil
}

// runIfAllowed goes by the pillar that the minion saw last, so that most jobs need none.
// A job that reads a newer one stops there.
func (d *daemon) runIfAllowed(ctx context.Context, j *job) Outcome {
	select {
	case <-d.automation.arrived:
	case <-ctx.Done():
		return failed(context.Cause(ctx))
	}
	err := checkRestrictions(d.grains.Load().Map, "grains", j.Calls)
	if err != nil || j.writes() {
		err = checkRestrictions(d.currentGrains().Map, "grains", j.Calls)
	}
	d.automation.mu.Lock()
	last := d.automation.pillar
	d.automation.mu.Unlock()
	if j.restricted = true; err == nil && checkRestrictions(last, "pillar", j.Calls) != nil {
		_, err = j.Pillar(ctx, "", nil) // it may have been lifted
	}
	if err != nil {
		return failed(err)
	}
	return j.run(ctx)
}
