// Package process runs other programs. It may import account and the packages below it.
package process

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"sync"
)

// Scope is what a job or a state sets for every program that it runs. Jobs
// share one process, so none of it can be set on the process itself.
type Scope struct {
	Env   *Environment // shared by the whole job
	RunAs string       // the global state argument runas
	Umask *fs.FileMode // the global state argument umask, also for files that a state makes
	// Began, if set, is told of each program that Run starts, and what it returns of the end.
	Began func(pid int) (ended func())
}

// Environment is a job's changes to the daemon's environment. The zero value
// has none, and so has a nil one, which can only be read.
type Environment struct {
	mu      sync.Mutex
	changes changes
}

// changes holds nil for a variable that is unset.
type changes map[string]*string

// lasting holds the changes that every job sees.
var lasting Environment

// Lasting returns the changes that hold for all jobs, until the daemon ends.
func Lasting() *Environment { return &lasting }

// Set gives a variable a value.
func (e *Environment) Set(name, text string) { e.change(name, &text) }

// Unset removes a variable.
func (e *Environment) Unset(name string) { e.change(name, nil) }

func (e *Environment) change(name string, text *string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.changes == nil {
		e.changes = changes{}
	}
	e.changes[name] = text
}

func (e *Environment) snapshot() changes {
	if e == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.changes)
}

// Lookup returns a variable as the job's programs see it, and whether it is set.
func (e *Environment) Lookup(name string) (string, bool) {
	text, found := e.All()[name]
	return text, found
}

// All returns the environment of the job's programs, in a map that is the caller's.
func (e *Environment) All() map[string]string {
	all := ParseEnv(os.Environ())
	// With this, a child could speak to systemd in the daemon's name.
	delete(all, "NOTIFY_SOCKET")
	for _, layer := range []*Environment{&lasting, e} {
		for name, text := range layer.snapshot() {
			if text == nil {
				delete(all, name)
			} else {
				all[name] = *text
			}
		}
	}
	return all
}

// ParseEnv reads entries of the form NAME=VALUE. The last one for a name holds.
func ParseEnv(entries []string) map[string]string {
	env := make(map[string]string, len(entries))
	for _, entry := range entries {
		if name, text, ok := strings.Cut(entry, "="); ok {
			env[name] = text
		}
	}
	return env
}
