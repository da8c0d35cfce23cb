package catalog

import (
	"brine/modules"
	"brine/modules/file"
	"brine/states"
	filestates "brine/states/file"
)

func editFunctions() [][]*modules.Func { return [][]*modules.Func{file.EditFunctions} }

func editStates() [][]*states.Func { return [][]*states.Func{filestates.EditStates} }
