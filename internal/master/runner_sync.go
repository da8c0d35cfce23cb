package master

import (
	"brine/internal/extension"
	"brine/internal/extension/synced"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

func syncRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "saltutil.sync_all", Doc: "Copy _modules and _utils from the state tree, for pillar files to call."},
			func(o *operator, args extension.SyncArgs) (*value.Map, error) {
				return o.sync(args, synced.Modules, synced.Utils)
			}),
		declareSync(synced.Modules), declareSync(synced.Utils),
	}
}

func declareSync(kind synced.Kind) *runner {
	info := function.Info{Name: "saltutil.sync_" + string(kind), Doc: "Copy " + kind.InTree() + " from the state tree, for pillar files to call."}
	return declare(info, func(o *operator, args extension.SyncArgs) (value.Value, error) {
		changed, err := o.sync(args, kind)
		return changed.At(string(kind)), err
	})
}

func (o *operator) sync(args extension.SyncArgs, kinds ...synced.Kind) (*value.Map, error) {
	changed, err := extension.SyncMaster(modules.Host{Ctx: o.ctx, Config: o.config, Log: o.log, Files: fileserver.NewView(o.ctx, o.tree.States)}, args, kinds...)
	if err == nil {
		// A module may have replaced a function that a cached pillar has called.
		_, err = clearPillar(o, targetArgs{Target: "*", Kind: "glob"})
	}
	return changed, err
}
