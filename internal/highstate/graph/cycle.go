package graph

import (
	"slices"

	"brine/internal/highstate/compile"
)

// Step is a state with the requisite by which it waits for the next one of a cycle.
type Step struct {
	*Node
	compile.Requisite
}

// Cycles returns up to limit circles of states that wait for each other.
func (g *Graph) Cycles(limit int) [][]Step {
	w := cycleWalk{limit: limit, depth: map[*Node]int{}, done: map[*Group]int{}}
	for _, n := range g.Nodes {
		w.visit(n)
	}
	return w.cycles
}

type cycleWalk struct {
	limit  int
	path   []Step
	depth  map[*Node]int  // 1 and more while on the path, and -1 afterwards
	done   map[*Group]int // how many of the first members have been left
	cycles [][]Step
}

func (w *cycleWalk) visit(n *Node) {
	if w.depth[n] != 0 {
		return
	}
	at := len(w.path)
	w.depth[n] = at + 1
	for _, edge := range n.Edges {
		// A prereq only looks ahead. Its mirror does the waiting.
		if edge.Kind != compile.Prereq {
			w.path = append(w.path[:at], Step{n, edge.Requisite})
			w.follow(edge)
		}
	}
	w.path, w.depth[n] = w.path[:at], -1
}

func (w *cycleWalk) follow(edge Edge) {
	group, step := edge.Group, len(w.path)-1
	for w.done[group] < len(group.Members) && len(w.cycles) < w.limit {
		at := w.done[group]
		w.path[step].Pos = edge.PosOf(group.Members[at])
		if depth := w.depth[group.Members[at]]; depth > 0 {
			w.note(w.path[depth-1:])
			return
		}
		w.visit(group.Members[at])
		w.done[group] = max(w.done[group], at+1)
	}
}

func (w *cycleWalk) note(cycle []Step) {
	w.cycles = append(w.cycles, slices.Clone(cycle))
	for _, step := range cycle {
		w.depth[step.Node] = -1
	}
}
