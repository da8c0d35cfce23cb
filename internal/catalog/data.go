package catalog

import (
	"brine/modules"
	"brine/modules/config"
	"brine/modules/data"
	"brine/modules/grains"
	"brine/modules/match"
	"brine/modules/pillar"
	"brine/modules/provider"
	"brine/modules/saltversion"
	"brine/modules/sdb"
	"brine/modules/sys"
	"brine/modules/test"
	"brine/states"
	grainstates "brine/states/grains"
)

func dataFunctions() [][]*modules.Func {
	return [][]*modules.Func{
		config.Functions, data.Functions, grains.Functions, match.Functions, pillar.Functions,
		provider.Functions, saltversion.Functions, sdb.Functions, sys.Functions, test.Functions,
	}
}

func dataStates() [][]*states.Func { return [][]*states.Func{grainstates.States} }
