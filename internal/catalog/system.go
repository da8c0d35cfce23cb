package catalog

import (
	"brine/modules"
	"brine/modules/dns"
	"brine/modules/http"
	"brine/modules/network"
	"brine/states"
)

func systemFunctions() [][]*modules.Func {
	return [][]*modules.Func{network.Functions(), http.Functions(), dns.Functions()}
}

func systemStates() [][]*states.Func { return nil }
