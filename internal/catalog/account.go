package catalog

import (
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/environ"
	"brine/modules/group"
	"brine/modules/shadow"
	"brine/modules/user"
	"brine/states"
	cmdstates "brine/states/cmd"
	environstates "brine/states/environ"
	groupstates "brine/states/group"
	userstates "brine/states/user"
)

func accountFunctions() [][]*modules.Func {
	return [][]*modules.Func{cmd.Functions(), environ.Functions(), user.Functions(), group.Functions(), shadow.Functions()}
}

func accountStates() [][]*states.Func {
	return [][]*states.Func{cmdstates.States(), environstates.States(), userstates.States(), groupstates.States()}
}
