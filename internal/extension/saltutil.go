package extension

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"brine/internal/extension/synced"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// otherKinds are the kinds of code that Salt's sync_all reports and that Brine does not run.
var otherKinds = []synced.Kind{
	"beacons", "clouds", "engines", "executors", "log_handlers", "matchers", "output",
	"proxymodules", "renderers", "returners", "sdb", "serializers", "thorium",
}

// syncable are the kinds that have a function and a state of their own.
func syncable() []synced.Kind { return append(slices.Clone(synced.Kinds), "renderers") }

// Functions returns the saltutil functions that concern users' code.
func Functions() []*modules.Func {
	functions := []*modules.Func{
		modules.Declare(function.Info{Name: "saltutil.sync_all", Doc: syncDoc("all"), Example: "saltenv=base,dev"}, syncAll),
		modules.Declare(function.Info{Name: "saltutil.list_extmods", Effect: function.Reads, Doc: "List the synced modules of each kind."}, listSynced),
		modules.Declare(function.Info{
			Name: "saltutil.refresh_modules", Effect: function.Reads,
			Doc: "Load the synced code anew for the rest of this job.\nEvery job does so by itself.",
		}, refreshModules),
	}
	for _, kind := range syncable() {
		info := function.Info{Name: "saltutil.sync_" + string(kind), Doc: syncDoc(kind)}
		functions = append(functions, modules.Declare(info, func(h *modules.Host, a SyncArgs) ([]value.Value, error) {
			changes, err := a.sync(h, kind)
			return value.Listed(changes.At(string(kind))), err
		}))
	}
	return functions
}

func syncDoc(kind synced.Kind) string {
	switch {
	case kind == "all":
		return "Copy _modules, _states, _grains and _utils from the state tree, and report what is new or edited."
	case slices.Contains(otherKinds, kind):
		return "Fail if the state tree has code in " + kind.InTree() + ", which Brine does not run."
	}
	return "Copy " + kind.InTree() + " from the state tree, and report what is new or edited."
}

// planFor plans one kind, or "all". Code that Brine does not run is an error if it is asked for, and else a warning.
func (a SyncArgs) planFor(h *modules.Host, kind synced.Kind) (*update, error) {
	if slices.Contains(synced.Kinds, kind) {
		return a.plan(h, kind)
	}
	if kind != "all" {
		u, err := a.plan(h)
		if err != nil {
			return nil, err
		}
		return u, u.refuse(kind)
	}
	u, err := a.plan(h, synced.Kinds...)
	if err != nil {
		return nil, err
	}
	if err := u.refuse(otherKinds...); err != nil {
		h.Log.Warn(err.Error())
	}
	return u, nil
}

func (u *update) refuse(kinds ...synced.Kind) error {
	if err := u.tree.Prefetch(kinds...); err != nil {
		return err
	}
	var folders []string
	for _, kind := range kinds {
		if files, err := u.tree.Code(kind); err != nil {
			return err
		} else if len(files) > 0 {
			folders = append(folders, kind.InTree())
		}
	}
	if folders != nil {
		return fmt.Errorf("Brine does not run the code in %s", strings.Join(folders, ", "))
	}
	return nil
}

func (a SyncArgs) sync(h *modules.Host, kind synced.Kind) (*value.Map, error) {
	u, err := a.planFor(h, kind)
	if err != nil {
		return nil, err
	}
	_, err = u.apply()
	return u.changes(), err
}

func syncAll(h *modules.Host, a SyncArgs) (map[string][]value.Value, error) {
	changes, err := a.sync(h, "all")
	report := map[string][]value.Value{}
	for _, kind := range slices.Concat(synced.Kinds, otherKinds) {
		report[string(kind)] = value.Listed(changes.At(string(kind)))
	}
	if h.Config.Text("file_client") == "local" {
		report["pillar"] = nil
	}
	return report, err
}

func listSynced(h *modules.Host, _ modules.NoArgs) (map[string][]string, error) {
	names := map[string][]string{}
	for _, kind := range synced.Kinds {
		files, err := kind.Index(h.Config)
		if err != nil {
			return nil, err
		}
		var stems []string
		for _, file := range files {
			stem, _, _ := strings.Cut(path.Base(file.Path), ".")
			stems = append(stems, stem)
		}
		slices.Sort(stems)
		names[string(kind)] = slices.Compact(stems)
	}
	return names, nil
}

type refreshArgs struct {
	Async bool `arg:"async" doc:"Makes no difference: the answer always waits."`
}

func refreshModules(h *modules.Host, _ refreshArgs) (bool, error) {
	Reload(h)
	return true, nil
}

type syncStateArgs struct {
	Name string `arg:"name,required" doc:"Any name."`
	SyncArgs
}

// SyncStates returns the saltutil.sync_* states.
func SyncStates() []*states.Func {
	var declared []*states.Func
	for _, kind := range append(syncable(), "all") {
		name := "saltutil.sync_" + string(kind)
		info := function.Info{Name: name, Doc: syncDoc(kind), Example: "code:\n  " + name}
		declared = append(declared, states.Declare(info, func(c *states.Context, a syncStateArgs) (*states.Change, error) {
			return a.change(c, kind)
		}))
	}
	return declared
}

func (a syncStateArgs) change(c *states.Context, kind synced.Kind) (*states.Change, error) {
	u, err := a.planFor(c.Host, kind)
	if err != nil {
		return nil, fmt.Errorf("Failed to run sync_%s: %w", kind, err)
	}
	if !u.differs() {
		return states.Unchanged("No updates to sync"), nil
	}
	outcome := states.Outcome{Comment: "Updated " + string(kind) + ".", Changes: u.changes()}
	if kind == "all" {
		outcome.Comment = "Sync performed"
	}
	return &states.Change{
		Comment: c.Function + " would have been run", Predicted: outcome.Changes, Opaque: true,
		Apply: func() (states.Outcome, error) {
			if _, err := u.apply(); err != nil {
				return states.Outcome{}, fmt.Errorf("Failed to run sync_%s: %w", kind, err)
			}
			return outcome, nil
		},
	}, nil
}
