package engine

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
	"brine/internal/source"
)

// Bounds that keep the comments of a run with thousands of faults in proportion to the run.
const (
	maxNamed   = 30 // states in one comment
	maxGuesses = 20 // spelling guesses in one run
)

func (r *run) describeMissing(missing []compile.Requisite) string {
	var text strings.Builder
	text.WriteString("The following requisites were not found:\n")
	for i, m := range missing {
		if i == 0 || missing[i-1].Kind != m.Kind {
			fmt.Fprintf(&text, "%19s%s:\n", "", m.Kind)
		}
		fmt.Fprintf(&text, "%23s%s\n", "", m.Target)
	}
	for _, m := range missing {
		fmt.Fprintln(&text, source.Errorf(m.Pos, "no state matches '%s'%s", m.Target, r.hint(m.Target)))
	}
	return text.String()
}

func (r *run) hint(target compile.Target) string {
	if r.guesses++; r.guesses > maxGuesses {
		return ""
	}
	return r.graph.Hint(target)
}

func (r *run) describeFailed(edges []graph.Edge) string {
	var names []string
	for _, edge := range edges {
		failed := r.tallyOf(edge).failed
		for _, n := range failed[:min(len(failed), maxNamed+1)] {
			if name := n.SLS + "." + n.ID; len(names) <= maxNamed && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) > maxNamed {
		names[maxNamed] = "and more"
	}
	return "One or more requisite failed: " + strings.Join(names, ", ")
}

// describeCycle shows how the last state of path, through its requisite at pos, leads back to itself.
func describeCycle(path []*graph.Node, ahead *graph.Node, pos source.Pos) string {
	ids := []string{ahead.ID}
	for _, n := range slices.Backward(path) {
		if n == ahead {
			break
		}
		if len(ids) == maxNamed {
			ids = append(ids, "...")
			break
		}
		ids = append(ids, n.ID)
	}
	ids = append(ids, ahead.ID)
	slices.Reverse(ids)
	return "Recursive requisite found\n" + source.Errorf(pos, "%s", strings.Join(ids, " -> ")).Error()
}

func describeUnknownFunction(c *compile.Chunk, err error) string {
	if c.Function == compile.NoFunction {
		err = fmt.Errorf("%s declares no function; write %[1]s.FUNCTION", c.Module)
	}
	return fmt.Sprintf("State '%s' was not found in SLS '%s'\nReason: %v\n", c.FullName(), c.SLS, &source.Error{Pos: c.Pos, Err: err})
}
