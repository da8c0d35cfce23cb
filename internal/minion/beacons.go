package minion

import (
	"context"

	"brine/internal/beacon"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
)

// planBeacons starts the beacons afresh. The caller holds automation.mu.
func (d *daemon) planBeacons() {
	a := &d.automation
	if a.stopBeacons != nil {
		a.stopBeacons()
	}
	beacons := d.config.Map(beacon.Setting).Copy()
	inPillar, _ := a.pillar.At(beacon.Setting).(*value.Map)
	beacons.Update(inPillar)
	if on := beacons.At("enabled"); beacons.Delete("enabled") && !value.Truth(on) || beacons.Len() == 0 {
		return
	}
	var ctx context.Context
	ctx, a.stopBeacons = context.WithCancel(d.life)
	for name, settings := range beacons.All() {
		go d.runBeacon(ctx, value.Str(name), settings)
	}
}

func (d *daemon) runBeacon(ctx context.Context, name string, settings value.Value) {
	host, done := (&job{agent: d.agent}).newHost(ctx)
	defer done()
	complain := func(err error) {
		if err != nil && ctx.Err() == nil {
			d.log.Error(err.Error(), "beacon", name)
		}
	}
	complain(beacon.Run(host, name, settings, func(suffix string, data *value.Map) {
		_, err := ask(ctx, d.remote, pubsub.SendEvent, pubsub.Event{Tag: "salt/beacon/" + d.config.Text("id") + "/" + name + "/" + suffix, Data: pack.Of(data)})
		complain(err)
	}))
}
