package catalog

import (
	"brine/internal/adopt"
	"brine/internal/extension"
	"brine/internal/highstate"
	"brine/modules"
	"brine/states"
	"brine/states/module"
	"brine/states/test"
)

func engineFunctions() [][]*modules.Func {
	return [][]*modules.Func{highstate.Functions(States), adopt.Functions(), extension.Functions()}
}

func engineStates() [][]*states.Func {
	return [][]*states.Func{test.States(), module.States(), extension.SyncStates()}
}
