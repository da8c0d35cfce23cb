package catalog

import (
	"brine/modules"
	"brine/modules/config"
	"brine/modules/grains"
	"brine/modules/match"
	"brine/modules/pillar"
	"brine/modules/sys"
	"brine/modules/test"
	"brine/states"
	grainstates "brine/states/grains"
)

func dataFunctions() [][]*modules.Func {
	return [][]*modules.Func{config.Functions, grains.Functions, match.Functions, pillar.Functions, sys.Functions, test.Functions}
}

func dataStates() [][]*states.Func { return [][]*states.Func{grainstates.States} }
