package catalog

import "brine/modules"

func dataFunctions() [][]*modules.Func { return nil }
