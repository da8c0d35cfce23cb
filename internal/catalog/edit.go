package catalog

import (
	"brine/modules"
	"brine/states"
)

func editFunctions() [][]*modules.Func { return nil }

func editStates() [][]*states.Func { return nil }
