package catalog

import (
	"brine/modules"
	"brine/states"
)

func accountFunctions() [][]*modules.Func { return nil }

func accountStates() [][]*states.Func { return nil }
