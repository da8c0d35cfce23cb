package catalog

import (
	"brine/modules"
	"brine/modules/cp"
	"brine/modules/file"
	"brine/states"
	filestates "brine/states/file"
)

func fileFunctions() [][]*modules.Func { return [][]*modules.Func{file.Functions, cp.Functions} }

func fileStates() [][]*states.Func { return [][]*states.Func{filestates.States} }
