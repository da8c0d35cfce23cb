package engine

import (
	"brine/internal/fileserver"
	"brine/internal/value"
)

// prefetch asks about all salt:// files that arguments name in one call, in place of one for each state.
func (r *run) prefetch() {
	var refs []fileserver.Ref
	seen := map[fileserver.Ref]bool{}
	for _, n := range r.graph.Nodes {
		env := n.SourceEnv(r.policy.lockedEnv)
		if env == "" {
			env = r.host.Saltenv
		}
		for _, arg := range n.Args.All() {
			for _, item := range value.Listed(arg) {
				url, _ := item.(value.String)
				if ref, ok := fileserver.ParseURL(string(url), env); ok && !seen[ref] {
					seen[ref], refs = true, append(refs, ref)
				}
			}
		}
	}
	if err := r.host.Files.Prefetch(refs...); err != nil {
		r.host.Log.Debug("prefetching failed, so each state asks for its own files", "error", err)
	}
}
