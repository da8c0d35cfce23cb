// Package validate finds the faults of a state tree, its pillar and its
// settings without running a state or changing the host. It may import minion,
// highstate, states and all below them.
package validate

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"

	"brine/internal/config"
	"brine/internal/extpillar"
	"brine/internal/fileserver"
	"brine/internal/source"
	"brine/internal/trees"
	"brine/internal/value"
)

// Request says what to check, and for which minion.
type Request struct {
	Config   *config.Config // with the minion's id
	Settings config.Review
	Log      *slog.Logger
	Grains   *value.Map // nil for this host's
	// GrainsFile and PillarFile, if not "", lie over the grains and over what the pillar tree gives.
	GrainsFile, PillarFile string
	// SLS are names, globs or paths, which are checked as state.apply would take them. None means the whole tree.
	SLS []string
}

// tree is a state or pillar tree, of which all passes see one version.
type tree struct {
	*fileserver.View
	locate func(fileserver.Ref) string // gives the path on this host, or ""
}

// openTrees leaves out the sources of ext_pillar that would run a command or ask a service.
func (c *checker) openTrees() error {
	inGit, others := extpillar.SplitGit(c.Config)
	opened, err := trees.OpenForUser(c.Config.With("ext_pillar", value.NewList(inGit...)), c.Log)
	if err != nil {
		return err
	}
	ctx := fileserver.WithPin(c.ctx)
	c.states = tree{fileserver.NewView(ctx, opened.States), func(ref fileserver.Ref) string { return opened.Locate(ctx, ref) }}
	c.pillars = tree{fileserver.NewView(ctx, opened.Pillar), opened.Pillar.Locate}
	c.sources, c.unasked = opened.Sources, len(others) > 0
	_, err = c.states.Envs() // a remote that cannot be fetched is no fault of some file
	return err
}

// checker is one run of Check.
type checker struct {
	Request
	ctx             context.Context
	states, pillars tree
	sources         []extpillar.Source
	unasked         bool // ext_pillar has more sources than those
	pillarText      source.Text
	secrets         []string
}

// Check returns every fault that it finds. Its error says why it could not look.
func Check(ctx context.Context, request Request) (*Report, error) {
	c := &checker{Request: request, ctx: ctx}
	treeErr := c.openTrees()
	// Nothing can be made below this, so no function can cache a download.
	c.Config = c.Config.With("cachedir", os.DevNull)
	if err := errors.Join(treeErr, c.readSubject()); err != nil {
		return nil, err
	}
	if err := c.nameFiles(); err != nil {
		return nil, err
	}
	first := c.run(placeholder)
	if first.usedStandIn && slices.ContainsFunc(first.findings, func(f *finding) bool { return !f.warning }) {
		for _, other := range otherStandIns {
			first.excuseByContrast(c.run(other))
		}
	}
	return c.report(slices.Concat(settingFindings(c.Settings), first.findings), len(first.seen)), ctx.Err()
}

func (c *checker) saltenv() string { return cmp.Or(c.Config.Text("saltenv"), "base") }
