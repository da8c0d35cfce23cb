package catalog

import (
	"brine/modules"
	"brine/states"
)

func engineFunctions() [][]*modules.Func { return nil }

func engineStates() [][]*states.Func { return nil }
