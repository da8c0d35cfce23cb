package catalog

import (
	"brine/modules"
	"brine/modules/mine"
	"brine/modules/runner"
)

func automationFunctions() [][]*modules.Func {
	return [][]*modules.Func{mine.Functions, runner.Functions}
}
