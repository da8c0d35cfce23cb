package catalog

import (
	"brine/modules"
	"brine/modules/debconf"
	"brine/modules/pkg"
	"brine/modules/pkgrepo"
	"brine/modules/service"
	"brine/states"
	debconfstates "brine/states/debconf"
	pkgstates "brine/states/pkg"
	pkgrepostates "brine/states/pkgrepo"
	servicestates "brine/states/service"
)

func packageFunctions() [][]*modules.Func {
	return [][]*modules.Func{pkg.Functions, pkgrepo.Functions, debconf.Functions, service.Functions}
}

func packageStates() [][]*states.Func {
	return [][]*states.Func{pkgstates.States, pkgrepostates.States, debconfstates.States, servicestates.States}
}
