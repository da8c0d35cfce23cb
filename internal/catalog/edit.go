package catalog

import (
	"brine/modules"
	"brine/modules/aliases"
	"brine/modules/archive"
	"brine/modules/file"
	"brine/modules/hosts"
	"brine/modules/ini"
	"brine/states"
	"brine/states/alias"
	archivestates "brine/states/archive"
	filestates "brine/states/file"
	"brine/states/host"
	inistates "brine/states/ini"
)

func editFunctions() [][]*modules.Func {
	return [][]*modules.Func{file.EditFunctions, ini.Functions, hosts.Functions, aliases.Functions, archive.Functions}
}

func editStates() [][]*states.Func {
	return [][]*states.Func{filestates.EditStates, inistates.States, host.States, alias.States, archivestates.States}
}
