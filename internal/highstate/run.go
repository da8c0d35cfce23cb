package highstate

import (
	"brine/internal/extension"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/graph"
	"brine/internal/highstate/turn"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

type runner struct{ registry func() *states.Registry }

// runOptions are the arguments of every function that runs states.
type runOptions struct {
	Options
	Failhard *bool    `arg:"failhard" doc:"End the run at the first failure. The default is the setting failhard."`
	Terse    bool     `arg:"terse" doc:"Leave out the states that succeeded without changes."`
	SyncMods []string `arg:"sync_mods" doc:"Users' code to sync first: all, or some of modules, states, grains and utils."`
	Events   *bool    `arg:"state_events" doc:"Send an event as each state ends. The default is the setting state_events."`
}

// request is one run of states.
type request struct {
	runOptions
	function string
	test     *bool
	mock     bool
	strict   bool
	onlyID   string
	origin   string // a later run of the same origin replaces this one in the minion's memory
	partial  bool   // it leaves out some states of its SLS files
	chunks   func(*Job) ([]*compile.Chunk, error)
}

// run takes its turn before it renders, because templates look at the host that another run is changing.
func (r runner) run(h *modules.Host, req request) (value.Value, error) {
	h, release, err := turn.Take(h, req.function)
	if err != nil {
		return nil, err
	}
	defer release()
	j, err := req.job(h)
	if err != nil {
		return report(nil, err)
	}
	chunks, err := req.chunks(j)
	if none, ok := err.(noStates); ok { //nolint:errorlint // never wrapped
		return none.result(), modules.Exit(1)
	} else if err != nil {
		return report(nil, err)
	}
	return r.execute(j, req, chunks)
}

func (req request) job(h *modules.Host) (*Job, error) {
	j, err := NewJob(h, req.Options, req.test)
	if err == nil && req.Failhard != nil {
		j.Config = j.Config.With("failhard", *req.Failhard)
	}
	if err == nil && req.Events != nil {
		j.Config = j.Config.With("state_events", *req.Events)
	}
	if err == nil && req.SyncMods != nil {
		err = j.afterSync(extension.SyncKinds(j.Host, req.SyncMods))
	}
	return j, err
}

func (r runner) execute(j *Job, req request, chunks []*compile.Chunk) (value.Value, error) {
	results := r.runChunks(j, req, chunks)
	if !j.Config.Bool("test") && !req.mock {
		if err := j.remember(req, chunks, results); err != nil {
			j.Log.Warn("state.drift will not know of this run: " + err.Error())
		}
	}
	return byTag(results, req.Terse)
}

func (r runner) runChunks(j *Job, req request, chunks []*compile.Chunk) []*engine.Result {
	return engine.Run(j.Host, graph.Resolve(chunks, j.Config.Texts("disabled_requisites")), engine.Options{
		States: extension.States(j.Host, r.registry()), ReloadModules: func() { extension.Reload(j.Host) },
		DryRun: j.Config.Bool("test") || req.mock, Mock: req.mock,
		Strict: req.strict, OnlyID: req.onlyID, LoadPillar: j.loadPillar,
	})
}

// afterSync loads the pillar again if the grains that it is made from have changed.
func (j *Job) afterSync(newGrains bool, err error) error {
	if err != nil {
		return faults{err}
	}
	if newGrains {
		j.Host = j.WithPillar(j.loadPillar)
	}
	return nil
}

func byTag(results []*engine.Result, terse bool) (out value.Value, err error) {
	tagged := value.NewMap(len(results))
	for _, result := range results {
		if result.Status == engine.Failed {
			err = modules.Exit(1)
		}
		if !terse || result.Status != engine.Succeeded || result.Changed() {
			tagged.Set(result.Chunk.Tag(), result.Value())
		}
	}
	return tagged, err
}
