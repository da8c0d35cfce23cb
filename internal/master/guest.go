package master

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"brine/internal/atomicfile"
	"brine/internal/control"
	"brine/internal/fileserver"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/keys"
	"brine/pillar"
	"brine/pubsub"
	"brine/targeting"
)

// Guest is a host that a Depot serves for one connection. Its grains are trusted by the rules for a minion's, and kept in a file.
type Guest struct {
	Depot *Depot
	ID    string
	// Given are grains on the operator's word, which no report changes.
	Given *value.Map
	// TrustsReport takes the next report, whatever it unlocks.
	TrustsReport bool
	// Tell takes news for the operator.
	Tell func(control.Event)

	mu      sync.Mutex
	dispute error
}

// Serve answers the guest's requests until the connection ends.
func (g *Guest) Serve(conn *pubsub.Conn) error { return guestMux().Serve(conn, g) }

func (g *Guest) path() string { return g.Depot.master.config.DataPath("ssh", "grains", g.ID) }

// IsNew says whether it has never reported its grains.
func (g *Guest) IsNew() bool {
	_, err := os.Stat(g.path())
	return err != nil
}

func (g *Guest) withGiven(grains *value.Map) *value.Map {
	grains.Update(g.Given.Copy())
	grains.Set("id", value.String(g.ID))
	return grains
}

func (g *Guest) trusted() (*value.Map, error) {
	content, err := os.ReadFile(g.path())
	if err != nil {
		return nil, fmt.Errorf("the trusted grains of %s: %w", g.ID, err)
	}
	grains, err := pack.Value(content).UnpackMap()
	if err != nil {
		return nil, fmt.Errorf("%s is damaged; to replace it, run again with --trust-grains", g.path())
	}
	return g.withGiven(grains), nil
}

func (g *Guest) trust(grains *value.Map) error {
	packed := pack.Of(grains)
	if old, _ := os.ReadFile(g.path()); bytes.Equal(old, packed) {
		return nil
	}
	if err := keys.MakeDir(filepath.Dir(g.path())); err != nil {
		return fmt.Errorf("%w; without root, set root_dir to a folder of your own", err)
	}
	return atomicfile.Write(g.path(), packed, 0o600)
}

func (g *Guest) takeGrains(report pack.Value) (nothing pubsub.Nothing, err error) {
	reported, err := readReport(report)
	if err != nil {
		return nothing, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	reported, g.dispute = g.withGiven(reported), nil
	if trusted, err := g.trusted(); !g.TrustsReport && !errors.Is(err, fs.ErrNotExist) {
		if err != nil {
			return nothing, err
		}
		g.dispute = g.judge(trusted, reported)
	}
	if g.TrustsReport = false; g.dispute != nil {
		return nothing, nil // only a job that needs its pillar fails
	}
	return nothing, g.trust(reported)
}

func (g *Guest) judge(trusted, reported *value.Map) error {
	culprits, err := g.Depot.master.disputed(g.ID, trusted, reported)
	if culprits != nil {
		return fmt.Errorf("%s changed its grain %s, which would give it pillar that it did not have. If that is right, run again with "+
			"--trust-grains; to let every host set that grain, list it in the master's self_reported_grains", g.ID, strings.Join(culprits, ", "))
	}
	return err
}

// Expect applies what an operator's job does to grains, before the host reports that.
func (g *Guest) Expect(job pubsub.Job) error {
	if !setsGrains(job) {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	grains, err := g.trusted()
	if err != nil {
		return err
	}
	return g.trust(afterSetters(grains, job))
}

func (g *Guest) renderPillar(view *fileserver.View, env string) (data *value.Map, secrets []string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	defer func() {
		if failure, hasDetail := errors.AsType[*pillar.Error](err); hasDetail {
			g.Tell(control.Event{Minion: g.ID, Note: fmt.Sprintf("the pillar of %s: %s", g.ID, failure.Detail())})
		}
	}()
	grains, err := g.trusted()
	if err = errors.Join(g.dispute, err); err != nil {
		return nil, nil, err
	}
	compiled, err := g.Depot.master.render(g.ID, grains, view, pillar.Request{Env: env})
	return compiled.Data, compiled.Secrets, err
}

func (g *Guest) servePillar(request pubsub.PillarRequest) (reply pubsub.Pillar, err error) {
	defer value.Catch(&err)
	m := g.Depot.master
	ctx := fileserver.ResumePin(m.ctx, request.Pin)
	data, secrets, err := g.renderPillar(fileserver.NewView(ctx, m.tree.Pillar), request.Env)
	if err != nil {
		return reply, err
	}
	packed := pack.Of(data)
	return pubsub.Pillar{Version: sha256.Sum256(packed), Data: packed, Secrets: secrets, Pin: fileserver.PinOf(ctx)}, nil
}

// Matches says whether a target picks the guest, by its trusted grains and its pillar.
func (g *Guest) Matches(target *targeting.Target) (bool, error) {
	grains, err := g.trusted()
	if err != nil {
		return false, err
	}
	return target.Match(targeting.Minion{
		ID:     g.ID,
		Grains: func() *value.Map { return grains },
		Pillar: func() (*value.Map, error) {
			data, _, err := g.renderPillar(g.Depot.master.pillarView(), "")
			return data, err
		},
	})
}
