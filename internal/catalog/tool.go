package catalog

import (
	"brine/modules"
	"brine/modules/git"
	"brine/modules/pip"
	"brine/modules/virtualenv"
	"brine/states"
	gitstates "brine/states/git"
	pipstates "brine/states/pip"
	virtualenvstates "brine/states/virtualenv"
)

func toolFunctions() [][]*modules.Func {
	return [][]*modules.Func{git.Functions, pip.Functions, virtualenv.Functions}
}

func toolStates() [][]*states.Func {
	return [][]*states.Func{gitstates.States, pipstates.States, virtualenvstates.States}
}
