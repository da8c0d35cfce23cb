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
	"brine/internal/extension"
	"brine/internal/extension/synced"
	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns every function that a minion runs.
var Functions func() *modules.Registry

// It is set here because the minion's own functions refer to it.
func init() {
	Functions = sync.OnceValue(func() *modules.Registry { return catalog.FunctionsWith(ownFunctions) })
}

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
	loading  sync.Mutex // lets one job load the grains that several find out of date
	running  runningJobs
	// sawPillar, if set, is shown the pillar of the configured environment whenever a job has asked for it.
	sawPillar func(*value.Map)
}

type loadedGrains struct {
	*value.Map        // never changed
	sources    string // the grains file and the version of the code that they were made from
}

func newAgent(c *config.Config, log *slog.Logger) (*agent, error) {
	c, err := WithID(c, true)
	if err != nil {
		return nil, err
	}
	a := &agent{config: c, log: log}
	// Custom grains wait until the grains are first needed.
	return a, a.storeGrains(a.grainsFile(), nil)
}

func (a *agent) grainsFile() string {
	content, _ := os.ReadFile(grains.FilePath(a.config)) // grains.Load reports what is wrong with it
	return string(content)
}

func (a *agent) grainsSources() string { return a.grainsFile() + synced.GrainsVersion(a.config) }

func (a *agent) loadGrains() error { return a.storeGrains(a.grainsSources(), a.addCustomGrains) }

func (a *agent) addCustomGrains(known *value.Map) {
	if synced.GrainsVersion(a.config) == "" {
		return
	}
	ctx := context.Background()
	source, _ := a.upstream.files()
	extension.AddGrains(modules.Host{
		Ctx: ctx, Config: a.config, Log: a.log, Files: fileserver.NewView(ctx, source), Functions: Functions(), States: catalog.States(),
	}, known)
}

func (a *agent) storeGrains(sources string, addCustom func(*value.Map)) error {
	loaded, err := grains.LoadWith(a.config, addCustom)
	if err == nil {
		a.grains.Store(&loadedGrains{loaded, sources})
	}
	return err
}

// currentGrains follows edits to the grains file and to custom grains. If one breaks the file, the grains stay as they were.
func (a *agent) currentGrains() *loadedGrains {
	a.loading.Lock()
	defer a.loading.Unlock()
	if a.grainsSources() != a.grains.Load().sources {
		if err := a.loadGrains(); err != nil {
			a.log.Error("keeping the old grains: " + err.Error())
		}
	}
	return a.grains.Load()
}

func (a *agent) isLocal() bool { return a.config.Text("file_client") == "local" }
