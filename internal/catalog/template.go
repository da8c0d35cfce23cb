package catalog

import "brine/modules"

func templateFunctions() [][]*modules.Func { return nil }
