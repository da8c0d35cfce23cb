package minion

import (
	"context"

	"brine/internal/beacon"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
)

// planBeacons starts the beacons afresh, if they have changed. The caller holds automation.mu.
func (d *daemon) planBeacons() {
	a := &d.automation
	beacons, err := beacon.Own(d.config)
	if err != nil {
		d.log.Error(err.Error())
	}
	inPillar, _ := a.pillar.At(beacon.Setting).(*value.Map)
	beacons.Update(inPillar)
	if a.beacons != nil && value.Equal(beacons, a.beacons) {
		return
	}
	if a.beacons = beacons.Copy(); a.stopBeacons != nil {
		a.stopBeacons()
	}
	if on := beacons.At(beacon.Switch); beacons.Delete(beacon.Switch) && !value.Truth(on) || beacons.Len() == 0 {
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
