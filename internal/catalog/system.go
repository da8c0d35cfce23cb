package catalog

import (
	"brine/modules"
	"brine/states"
)

func systemFunctions() [][]*modules.Func { return nil }

func systemStates() [][]*states.Func { return nil }
