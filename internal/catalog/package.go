package catalog

import (
	"brine/modules"
	"brine/states"
)

func packageFunctions() [][]*modules.Func { return nil }

func packageStates() [][]*states.Func { return nil }
