package master

import (
	"slices"
	"sync"
	"time"

	"brine/internal/control"
	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/targeting"
	"brine/targeting/rangeserver"
)

// firstReportTime is how long after its first welcome a minion's grains may take, with a slow name server.
const firstReportTime = 3 * time.Second

// match is a minion that a target picks, or may pick: if its pillar fails, nobody knows.
type match struct {
	*minion
	undecided error
}

func (m *master) parseTarget(kind, expression, delimiter string) (*targeting.Target, error) {
	return targeting.Parse(kind, expression, targeting.Options{
		Delimiter: delimiter, Nodegroups: m.config.Map("nodegroups"), Range: rangeserver.Hook(m.ctx, m.config.Text("range_server")),
	})
}

func (m *master) targetOf(request control.Publication) (*targeting.Target, error) {
	if request.Minions != nil {
		return targeting.Compile(targeting.Expr{Kind: targeting.List, Names: request.Minions})
	}
	return m.parseTarget(request.Job.TargetKind, request.Job.Target, request.Delimiter)
}

// resolve returns the accepted minions that a target matches, sorted by id.
func (m *master) resolve(target *targeting.Target) ([]match, error) {
	if err := m.keys.Sync(); err != nil {
		return nil, err
	}
	ids, listed := target.IDs()
	if listed {
		ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	} else {
		ids = m.keys.Accepted()
	}
	if !target.UsesGrains() && !target.UsesPillar() {
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			matches, _ := target.Match(targeting.Minion{ID: id}) // only a pattern that takes too long fails
			return !matches
		})
	}
	candidates := m.lookUp(ids)
	matches, view, keys := make([]match, len(candidates)), m.pillarView(), target.TopKeys()
	var group sync.WaitGroup
	for worker := range min(maxRenders, len(candidates)) {
		group.Go(func() {
			for i := worker; i < len(candidates); i += maxRenders {
				if matched, err := target.Match(m.subject(candidates[i], view, keys)); matched || err != nil {
					matches[i] = match{candidates[i], err}
				}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(matches, func(found match) bool { return found.minion == nil }), nil
}

// subject is a minion as targets see it: only some top keys of its grains and pillar, or all for nil.
func (m *master) subject(mn *minion, view *fileserver.View, keys []string) targeting.Minion {
	return targeting.Minion{
		ID:     mn.id,
		Grains: func() *value.Map { return m.grainsOf(mn, keys) },
		Pillar: func() (*value.Map, error) {
			if !m.awaitGrains(mn) {
				return nil, nil // it has never connected, so it has no pillar yet
			}
			pillar, err := m.pillarOf(mn, view, "")
			if err != nil {
				return nil, err
			}
			return pillar.Data.Pick(keys)
		},
	}
}

func (m *master) grainsOf(mn *minion, keys []string) *value.Map {
	if inherited := mn.inherited.Load(); !m.awaitGrains(mn) && inherited != nil {
		grains, _ := inherited.Pick(keys) // the master has packed them itself
		return grains
	}
	return mn.trusted(keys)
}

// awaitGrains says whether a minion has grains, after waiting for those of one that has only just been accepted.
func (m *master) awaitGrains(mn *minion) bool {
	if mn.grains.Load() != nil {
		return true
	}
	m.mu.Lock()
	if mn.welcomed.IsZero() && (time.Now().Before(mn.due) || m.countPeers(mn, func(p *peer) bool { return p.hello.Daemon }) > 0) {
		mn.welcomed = time.Now()
	}
	due := mn.welcomed.Add(firstReportTime)
	m.mu.Unlock()
	select {
	case <-mn.reported:
	case <-time.After(time.Until(due)):
	}
	return mn.grains.Load() != nil
}
