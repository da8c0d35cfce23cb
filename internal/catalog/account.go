package catalog

import (
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/cron"
	"brine/modules/environ"
	"brine/modules/group"
	"brine/modules/shadow"
	"brine/modules/ssh"
	"brine/modules/user"
	"brine/states"
	cmdstates "brine/states/cmd"
	cronstates "brine/states/cron"
	environstates "brine/states/environ"
	groupstates "brine/states/group"
	"brine/states/sshauth"
	"brine/states/sshknownhosts"
	userstates "brine/states/user"
)

func accountFunctions() [][]*modules.Func {
	return [][]*modules.Func{
		cmd.Functions(), environ.Functions(), user.Functions(), group.Functions(), shadow.Functions(), cron.Functions(), ssh.Functions(),
	}
}

func accountStates() [][]*states.Func {
	return [][]*states.Func{
		cmdstates.States(), environstates.States(), userstates.States(), groupstates.States(),
		cronstates.States(), sshauth.States(), sshknownhosts.States(),
	}
}
