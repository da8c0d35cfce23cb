package event

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// fire does what Salt's minion does with an event on its own bus. Nothing else can listen there.
func fire(h *modules.Host, args fireArgs) (bool, error) {
	var call string
	switch args.Tag {
	case "fire_master":
		inner, _ := args.Data.(*value.Map)
		if !inner.Has("tag") {
			return false, errors.New("the data of fire_master is a map of tag and data")
		}
		return fireMaster(h, fireArgs{inner.At("data"), value.Str(inner.At("tag"))})
	case "pillar_refresh":
		call = "saltutil.refresh_pillar"
	case "module_refresh":
		call = "saltutil.refresh_modules"
	case "grains_refresh":
		call = "saltutil.refresh_grains"
	case "manage_schedule", "manage_beacons", "environ_setenv":
		return false, fmt.Errorf("Brine's minion takes no %s event; call a function of schedule, beacons or environ", args.Tag)
	default:
		h.Log.Info("an event on the minion has no listener; event.send reaches the master", "tag", args.Tag)
		return true, nil
	}
	_, err := h.Call(call, function.Args{})
	return err == nil, err
}
