package catalog

import (
	"brine/modules"
	"brine/modules/beacons"
	"brine/modules/event"
	"brine/modules/mine"
	"brine/modules/runner"
	"brine/modules/schedule"
	"brine/states"
	"brine/states/beacon"
	eventstates "brine/states/event"
	"brine/states/salt"
	schedulestates "brine/states/schedule"
)

func automationFunctions() [][]*modules.Func {
	return [][]*modules.Func{mine.Functions, schedule.Functions, beacons.Functions, event.Functions, runner.Functions}
}

func automationStates() [][]*states.Func {
	return [][]*states.Func{eventstates.States, salt.States, schedulestates.States, beacon.States}
}
