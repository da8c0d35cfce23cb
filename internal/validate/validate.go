// Package validate finds the faults of a state tree, its pillar and its
// settings without running a state or writing a file. It may import minion,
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
	"brine/internal/fileserver"
	"brine/internal/source"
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
	roots *fileserver.Roots
}

func openTree(ctx context.Context, c *config.Config, setting string) (tree, error) {
	roots, err := fileserver.NewRoots(c, setting)
	return tree{fileserver.NewView(ctx, roots), roots}, err
}

// checker is one run of Check.
type checker struct {
	Request
	ctx             context.Context
	states, pillars tree
	pillarText      source.Text
	secrets         []string
}

// Check returns every fault that it finds. Its error says why it could not look.
func Check(ctx context.Context, request Request) (*Report, error) {
	c := &checker{Request: request, ctx: ctx}
	// Nothing can be made below this, so no function can cache a download.
	c.Config = c.Config.With("cachedir", os.DevNull)
	var stateErr, pillarErr error
	c.states, stateErr = openTree(ctx, c.Config, "file_roots")
	c.pillars, pillarErr = openTree(ctx, c.Config, "pillar_roots")
	if err := errors.Join(stateErr, pillarErr, c.readSubject()); err != nil {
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

// finding is a fault, before it is put into words.
type finding struct {
	err     error
	warning bool
	excuse  string     // why it is only a warning
	state   source.Pos // of the state that led to it, if any
	// losesData says that states or pillar are missing because of it, and so were not checked.
	losesData bool
	scope
}

// scope is what was being checked.
type scope struct {
	group    string // the files that were compiled together
	env      string
	inPillar bool
	// forOthers says that the top file gives these files to other minions only.
	forOthers bool
}

func (f *finding) soften(excuse string) {
	if !f.warning {
		f.warning, f.excuse = true, excuse
	}
}

// fault returns the outermost error that has a place, or else one at the finding's state.
func (f *finding) fault() source.Error {
	err := f.err
	for {
		placed, ok := errors.AsType[*source.Error](err)
		if !ok {
			return source.Error{Pos: f.state, Err: err}
		}
		if err = placed.Err; placed.Pos.File != "" {
			return *placed
		}
	}
}

// identity is the same for one fault, however it was reached.
type identity struct {
	pos      source.Pos
	inPillar bool
	message  string
}

func (f *finding) identity() identity {
	fault := f.fault()
	return identity{fault.Pos, f.inPillar, fault.Err.Error()}
}

func settingFindings(review config.Review) (findings []*finding) {
	for _, err := range slices.Concat(review.Unread, review.Faults) {
		findings = append(findings, &finding{err: err})
		if errors.Is(err, os.ErrPermission) {
			findings[len(findings)-1].soften("The default settings were taken in its place.")
		}
	}
	for _, unknown := range review.Unknown {
		findings = append(findings, &finding{err: unknown.Fault(), warning: true})
	}
	return findings
}

func (c *checker) saltenv() string { return cmp.Or(c.Config.Text("saltenv"), "base") }
