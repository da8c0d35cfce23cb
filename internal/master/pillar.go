package master

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"brine/internal/catalog"
	"brine/internal/control"
	"brine/internal/fileserver"
	"brine/internal/logging"
	agent "brine/internal/minion"
	"brine/internal/pack"
	"brine/internal/standin"
	"brine/internal/value"
	"brine/modules"
	runnerfunc "brine/modules/runner"
	"brine/pillar"
	"brine/pubsub"
)

// Limits of rendering pillar.
const (
	maxRenders     = 8 // at once
	renderTime     = 5 * time.Minute
	maxPillarCache = 512 << 20 // bytes, for all minions
	maxPillarsEach = 4         // environments cached for one minion
)

type pillarBudget struct {
	renders chan struct{}
	cached  atomic.Int64
}

// rendered is a minion's pillar, with all that it was made from. It is kept in memory only.
type rendered struct {
	pubsub.Pillar // without Data if that may not be used again
	grains        *pack.Value
	reads         fileserver.Reads
	expires       time.Time // of one that ran a command or asked a service; else zero
}

func (m *master) pillarView() *fileserver.View { return fileserver.NewView(m.ctx, m.tree.Pillar) }

// current returns the cached pillar, if nothing that it read has changed. The caller holds facts.
func (mn *minion) current(view *fileserver.View, env string) *rendered {
	if r := mn.pillars[env]; r != nil && r.grains == mn.grains.Load() && view.Confirms(r.reads) {
		return r
	}
	return nil
}

// pillarOf returns a minion's pillar as of view.
func (m *master) pillarOf(mn *minion, view *fileserver.View, env string) (pubsub.Pillar, error) {
	mn.facts.Lock()
	defer mn.facts.Unlock()
	if err := m.settleDispute(mn); err != nil {
		return pubsub.Pillar{}, err
	}
	if r := mn.current(view, env); r != nil && r.Data != nil && (r.expires.IsZero() || time.Now().Before(r.expires)) {
		return r.Pillar, nil
	}
	return m.renderAndKeep(mn, view, env)
}

func (m *master) renderAndKeep(mn *minion, asOf *fileserver.View, env string) (result pubsub.Pillar, err error) {
	defer value.Catch(&err)
	view, grains := asOf.Fresh(), mn.grains.Load()
	compiled, err := m.render(mn.id, mn.trusted(nil), view, pillar.Request{Env: env})
	if err != nil {
		return result, err
	}
	result = pubsub.Pillar{Data: pack.Of(compiled.Data), Secrets: compiled.Secrets}
	result.Version = sha256.Sum256(result.Data)
	if len(mn.pillars) >= maxPillarsEach || mn.pillars == nil {
		m.dropPillars(mn)
	}
	if old := mn.pillars[env]; old != nil {
		m.pillars.cached.Add(-int64(len(old.Data)))
	}
	kept := &rendered{Pillar: result, grains: grains, reads: view.Reads()}
	if !compiled.Pure && m.config.Bool("pillar_cache") {
		kept.expires = time.Now().Add(m.config.Seconds("pillar_cache_ttl"))
	}
	if !compiled.Pure && kept.expires.IsZero() || m.pillars.cached.Load() > maxPillarCache {
		kept.Data = nil
	}
	m.pillars.cached.Add(int64(len(kept.Data)))
	mn.pillars[env] = kept
	return result, nil
}

func (m *master) dropPillars(mn *minion) {
	for _, r := range mn.pillars {
		m.pillars.cached.Add(-int64(len(r.Data)))
	}
	mn.pillars = map[string]*rendered{}
}

func (m *master) render(id string, grains *value.Map, view *fileserver.View, request pillar.Request) (standin.Pillar, error) {
	m.pillars.renders <- struct{}{}
	defer func() { <-m.pillars.renders }()
	ctx, cancel := context.WithTimeout(runnerfunc.With(m.ctx, m.runForPillar), renderTime)
	defer cancel()
	if grains == nil {
		grains = value.MapOf("id", id)
	}
	compiled, err := standin.Compile(modules.Host{
		Ctx: ctx, Config: m.config.With("id", id), Log: m.log, Files: view, Functions: agent.Functions(), States: catalog.States(),
	}, grains, request, m.tree.Sources...)
	logging.Hide(m.log, compiled.Secrets)
	return compiled, err
}

// detail says in full why a pillar failed, which only the master's operator may know.
func detail(err error) string {
	if failure, ok := errors.AsType[*pillar.Error](err); ok {
		return failure.Detail()
	}
	return err.Error()
}

func (m *master) servePillar(mn *minion, request pubsub.PillarRequest) (pubsub.Pillar, error) {
	ctx := fileserver.ResumePin(m.ctx, request.Pin)
	result, err := m.pillarOf(mn, fileserver.NewView(ctx, m.tree.Pillar), request.Env)
	if err != nil {
		note := fmt.Sprintf("the pillar of %s: %s", mn.id, detail(err))
		// The faulty line may hold a secret that no render has shown to be one.
		m.log.Error(withoutSnippets(note))
		if _, hasDetail := errors.AsType[*pillar.Error](err); hasDetail {
			m.tellAdmin(request.JID, control.Event{Minion: mn.id, Note: note})
		}
		return result, err
	}
	if result.Version == request.Have {
		result = pubsub.Pillar{Version: result.Version}
	}
	result.Pin = fileserver.PinOf(ctx)
	return result, nil
}

func withoutSnippets(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, "    ") })
	return strings.Join(lines, "\n")
}

// secretsOf returns the secrets in a minion's pillars, and whether they are up to
// date. With mayRender, it brings them up to date; if that fails, the last known ones must do.
func (m *master) secretsOf(mn *minion, view *fileserver.View, mayRender bool) (secrets []string, current bool) {
	if mayRender {
		mn.facts.Lock()
	} else if !mn.facts.TryLock() {
		return nil, false
	}
	defer mn.facts.Unlock()
	if current = mn.current(view, "") != nil; !current && mayRender {
		_, err := m.renderAndKeep(mn, view, "")
		current = err == nil
	}
	for _, r := range mn.pillars {
		secrets = append(secrets, r.Secrets...)
	}
	return secrets, current
}
