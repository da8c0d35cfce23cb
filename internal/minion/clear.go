package minion

import (
	"os"

	"brine/internal/function"
	"brine/internal/highstate/turn"
	"brine/modules"
)

func clearFunctions() []*modules.Func {
	const kept = "\nThis is never needed for a job to see an edit. Unsent results, the drift record, protections, synced code and data.* stay."
	return []*modules.Func{
		modules.Declare(function.Info{Name: "state.clear_cache", Doc: "Drop the minion's copies of files, and list the kinds that it had." + kept}, clearCache),
		modules.Declare(function.Info{Name: "saltutil.clear_cache", Doc: "Drop the minion's copies of files." + kept},
			func(h *modules.Host, args modules.NoArgs) (bool, error) {
				_, err := clearCache(h, args)
				return true, err
			}),
	}
}

// clearCache waits for a state run under way, which may be about to use a copy.
func clearCache(h *modules.Host, _ modules.NoArgs) (dropped []string, err error) {
	own, err := currentJob(h)
	if err != nil {
		return nil, err
	}
	_, release, err := turn.Take(h, "saltutil.clear_cache")
	if err != nil {
		return nil, err
	}
	defer release()
	if master, ok := own.agent.upstream.(*remote); ok {
		master.cache.clear()
	}
	for _, kind := range []string{"downloads", "files", "rendered"} {
		if _, err := os.Lstat(h.Config.DataPath(kind)); err == nil {
			dropped = append(dropped, kind)
		}
		if err := os.RemoveAll(h.Config.DataPath(kind)); err != nil {
			return nil, err
		}
	}
	return dropped, nil
}
