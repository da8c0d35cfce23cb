// Package process runs other programs. It may import account and the packages below it.
package process

import "io/fs"

// Scope is what a job or a state sets for every program that it runs. Jobs
// share one process, so none of it can be set on the process itself.
type Scope struct {
	Env   *Environment // shared by the whole job
	RunAs string       // the global state argument runas
	Umask *fs.FileMode // the global state argument umask, also for files that a state makes
}

// Environment is a job's changes to the daemon's environment. The zero value has none.
type Environment struct{}
