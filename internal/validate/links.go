package validate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
	"brine/internal/source"
)

// Bounds that keep a tree with thousands of faults quick to check.
const (
	maxHints  = 20
	maxCycles = 100
	maxNamed  = 30 // states of one cycle
)

// links checks how the states of one group refer to each other.
type links struct {
	*pass
	complete bool
	unread   []*finding // of files that gave no states
	faulty   map[source.Pos]bool
	hints    int
}

// takeFault takes one of the compiler's faults. Those of loading come first.
func (l *links) takeFault(err error) {
	if missing, ok := errors.AsType[*compile.NoTargetError](err); ok {
		l.dangling(err, missing.Target)
		return
	}
	f := l.add(err, source.Pos{})
	f.losesData, l.faulty[f.fault().Pos] = true, true
	if failed, ok := errors.AsType[*compile.RenderError](err); ok {
		f.env, f.state, l.unread = failed.File.Env, source.Pos{File: failed.File.Path}, append(l.unread, f)
	}
}

func (l *links) check(g *graph.Graph) {
	for _, n := range g.Nodes {
		for _, edge := range slices.Concat(n.Edges, n.Listens) {
			if len(edge.Members) > 0 || edge.Kind == compile.Prerequired {
				continue
			}
			hint := ""
			if l.hints++; l.hints <= maxHints {
				hint = g.Hint(edge.Target)
			}
			err := source.Errorf(edge.Pos, "%s: no state matches '%s'%s", edge.Kind, edge.Target, hint)
			if listens := edge.Kind == compile.Listen || edge.Kind == compile.ListenIn; listens && edge.Module == compile.AnyModule {
				l.warn(err, n.Pos) // a run ignores it
			} else {
				l.dangling(err, edge.Target)
			}
		}
	}
	for _, cycle := range g.Cycles(maxCycles) {
		if !slices.ContainsFunc(cycle, func(step graph.Step) bool { return l.faulty[step.Pos] }) {
			l.add(describeCycle(cycle), cycle[0].Node.Pos)
		}
	}
}

func (l *links) dangling(err error, target compile.Target) {
	if slices.ContainsFunc(l.unread, func(f *finding) bool { return l.mayDeclare(f, target) }) {
		return
	}
	if f := l.add(err, source.Pos{}); !l.complete {
		l.strays = append(l.strays, stray{f, target})
	}
}

// mayDeclare says whether a file that failed to render seems to be where the target is.
func (l *links) mayDeclare(failure *finding, target compile.Target) bool {
	failed, _ := errors.AsType[*compile.RenderError](failure.err)
	text, err := l.states.Read(failed.File.Ref)
	return err != nil || failure.warning || l.guessed || target.Module == compile.WholeSLS ||
		strings.Contains(text, target.Pattern) || strings.Contains(text, "include:") || strings.Contains(text, "}}:")
}

func describeCycle(cycle []graph.Step) error {
	var ids []string
	for _, step := range cycle[:min(len(cycle), maxNamed)] {
		ids = append(ids, step.ID)
	}
	if len(cycle) > maxNamed {
		ids = append(ids, fmt.Sprintf("(%d more)", len(cycle)-maxNamed))
	}
	return source.Errorf(cycle[len(cycle)-1].Pos, "Recursive requisite found: %s -> %s", strings.Join(ids, " -> "), cycle[0].ID)
}
