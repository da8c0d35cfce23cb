package catalog

import (
	"brine/modules"
	"brine/modules/defaults"
	"brine/modules/hashutil"
	"brine/modules/log"
	"brine/modules/random"
	"brine/modules/slsutil"
)

func templateFunctions() [][]*modules.Func {
	return [][]*modules.Func{slsutil.Functions, slsutil.JinjaFunctions, defaults.Functions, log.Functions, hashutil.Functions, random.Functions}
}
