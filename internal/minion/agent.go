// Package minion runs jobs on a host: as a daemon that stays connected to its
// master, or once, for a call. It may import catalog, pubsub and all below them.
package minion

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"brine/grains"
	"brine/internal/catalog"
	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns every function that a minion runs.
var Functions = sync.OnceValue(func() *modules.Registry { return catalog.Functions(ownFunctions...) })

// An upstream gives a minion its files, pillar and settings: a master, or this host's folders.
type upstream interface {
	// files returns the tree for one job, and what to call with the view of it when the job ends.
	files() (fileserver.Source, func(*fileserver.View))
	pillar(ctx context.Context, env, jid string) (data *value.Map, secrets []string, err error)
	settings() *value.Map
	// grainsChanged lets the master see the grains that the minion has now.
	grainsChanged(ctx context.Context) error
}

// agent is what a daemon and a call have in common.
type agent struct {
	config   *config.Config
	log      *slog.Logger
	upstream upstream
	grains   atomic.Pointer[loadedGrains]
	running  runningJobs
	// sawPillar, if set, is shown the pillar of the configured environment whenever a job has asked for it.
	sawPillar func(*value.Map)
}

type loadedGrains struct {
	*value.Map        // never changed
	file       string // the grains file that they were made from
}

func newAgent(c *config.Config, log *slog.Logger) (*agent, error) {
	c, err := WithID(c, true)
	if err != nil {
		return nil, err
	}
	a := &agent{config: c, log: log}
	return a, a.loadGrains()
}

func (a *agent) grainsFile() string {
	content, _ := os.ReadFile(grains.FilePath(a.config)) // grains.Load reports what is wrong with it
	return string(content)
}

func (a *agent) loadGrains() error {
	file := a.grainsFile()
	loaded, err := grains.Load(a.config)
	if err == nil {
		a.grains.Store(&loadedGrains{loaded, file})
	}
	return err
}

// currentGrains follows edits to the grains file. If one breaks it, the grains stay as they were.
func (a *agent) currentGrains() *loadedGrains {
	if a.grainsFile() != a.grains.Load().file {
		if err := a.loadGrains(); err != nil {
			a.log.Error("keeping the old grains: " + err.Error())
		}
	}
	return a.grains.Load()
}

func (a *agent) isLocal() bool { return a.config.Text("file_client") == "local" }
