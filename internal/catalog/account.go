package catalog

import (
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/environ"
	"brine/states"
	cmdstates "brine/states/cmd"
	environstates "brine/states/environ"
)

func accountFunctions() [][]*modules.Func {
	return [][]*modules.Func{cmd.Functions(), environ.Functions()}
}

func accountStates() [][]*states.Func {
	return [][]*states.Func{cmdstates.States(), environstates.States()}
}
