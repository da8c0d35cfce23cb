// Package mysql holds the states of a MySQL or MariaDB server. It may import states, toolplan, modules/mysql and the packages below them.
package mysql

import (
	"brine/internal/function"
	"brine/modules/mysql"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{userPresent(), userAbsent(), databasePresent(), databaseAbsent(), grantsPresent(), grantsAbsent()}
}

// user is the kind of this package's effects, which later states may log in as.
const user states.Kind = "mysql user"

func declare[A mysql.Opener](info function.Info, observe func(mysql.Client, A) (*states.Change, error)) *states.Func {
	info.Lacks = mysql.Unsupported
	return toolplan.DeclareClient(info, mysql.Unreachable, func(c *states.Context, a A) (*states.Change, error) {
		client, err := a.Open(c.Host)
		if err != nil {
			return nil, err
		}
		return observe(client, a)
	})
}
