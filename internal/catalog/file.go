package catalog

import (
	"brine/modules"
	"brine/states"
)

func fileFunctions() [][]*modules.Func { return nil }

func fileStates() [][]*states.Func { return nil }
