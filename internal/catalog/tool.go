package catalog

import (
	"brine/modules"
	"brine/modules/apache"
	"brine/modules/gem"
	"brine/modules/git"
	"brine/modules/mysql"
	"brine/modules/npm"
	"brine/modules/pip"
	"brine/modules/postgres"
	"brine/modules/rabbitmq"
	"brine/modules/supervisord"
	"brine/modules/virtualenv"
	"brine/states"
	apachestates "brine/states/apache"
	gemstates "brine/states/gem"
	gitstates "brine/states/git"
	mysqlstates "brine/states/mysql"
	npmstates "brine/states/npm"
	pipstates "brine/states/pip"
	postgresstates "brine/states/postgres"
	rabbitmqstates "brine/states/rabbitmq"
	supervisordstates "brine/states/supervisord"
	virtualenvstates "brine/states/virtualenv"
	"brine/states/webutil"
)

func toolFunctions() [][]*modules.Func {
	return [][]*modules.Func{
		git.Functions, pip.Functions, virtualenv.Functions, npm.Functions, gem.Functions, postgres.Functions, mysql.Functions,
		apache.Functions(), supervisord.Functions(), rabbitmq.Functions,
	}
}

func toolStates() [][]*states.Func {
	return [][]*states.Func{
		gitstates.States, pipstates.States, virtualenvstates.States, npmstates.States, gemstates.States, postgresstates.States, mysqlstates.States,
		apachestates.States(), supervisordstates.States, rabbitmqstates.States, webutil.States,
	}
}
