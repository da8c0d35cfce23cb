package gitfs

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// UpdateStates fetches the remotes of the state tree now: those with some names or URLs, or all for none.
func (r *Remotes) UpdateStates(ctx context.Context, names []string) error {
	var remotes []*stateRemote
	if r.states != nil {
		remotes = r.states.remotes
	}
	var origins []*origin
	names = commaSeparated(names)
	unknown := slices.Clone(names)
	for _, remote := range remotes {
		isNamed := func(name string) bool { return name == remote.Name || name == remote.url.String() }
		if unknown = slices.DeleteFunc(unknown, isNamed); len(names) == 0 || slices.ContainsFunc(names, isNamed) {
			origins = append(origins, remote.origin)
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("no remote of gitfs_remotes has the name or URL %s", unknown[0])
	}
	var failures []error
	for _, outcome := range r.fetchAll(ctx, origins) {
		failures = append(failures, outcome.Err)
	}
	return errors.Join(failures...)
}

// PillarUpdate is how the fetch of a remote of pillar went.
type PillarUpdate struct {
	Remote string
	Outcome
}

// UpdatePillar fetches the remotes of pillar now. A branch, and a name or URL, pick some of them unless "".
func (r *Remotes) UpdatePillar(ctx context.Context, branch, repo string) (updates []PillarUpdate, err error) {
	var origins []*origin
	for _, entry := range r.pillars {
		for _, remote := range entry.remotes {
			if (branch == "" || branch == remote.branch) && (repo == "" || repo == remote.Name || repo == remote.url.String()) {
				origins, updates = append(origins, remote.origin), append(updates, PillarUpdate{Remote: remote.line})
			}
		}
	}
	switch {
	case len(origins) > 0:
	case branch+repo != "":
		return nil, errors.New("Specified git branch/repo not found in ext_pillar config")
	default:
		return nil, errors.New("No git_pillar remotes are configured")
	}
	outcomes := r.fetchAll(ctx, origins)
	for i, o := range origins {
		updates[i].Outcome = outcomes[o]
	}
	return updates, nil
}
