package catalog

import (
	"brine/modules"
	"brine/states"
)

func toolFunctions() [][]*modules.Func { return nil }

func toolStates() [][]*states.Func { return nil }
