// Package graph resolves the requisites of chunks to the chunks that they
// name. It runs nothing. It may import compile, pattern and the packages below them.
package graph

import (
	"slices"
	"sync"

	"brine/internal/highstate/compile"
)

// Graph is chunks with their requisites resolved. It is never changed.
type Graph struct {
	Nodes  []*Node // in the order of the chunks
	Groups []*Group

	index      *index
	dependents func() map[*Node][]*Group
}

// Node is a chunk with what it depends on.
type Node struct {
	*compile.Chunk
	Index int    // in Graph.Nodes
	Edges []Edge // in the order in which they run
	// Listens holds listen and listen_in, which have no say in the order.
	Listens []Edge
}

// Edge is a requisite with the states that it names. One that names none is missing.
type Edge struct {
	compile.Requisite
	*Group
}

// Group is the states that one target names. All requisites with that target
// share it, so a thousand states that require an SLS of a thousand make a thousand edges.
type Group struct {
	Index   int // in Graph.Groups
	Members []*Node

	needers []*Node // the states that require or watch it
}

// Resolve finds the states that each requisite names. It leaves out the disabled kinds of requisite.
func Resolve(chunks []*compile.Chunk, disabled []string) *Graph {
	g := &Graph{Nodes: make([]*Node, len(chunks))}
	nodes := make([]Node, len(chunks))
	for i, chunk := range chunks {
		nodes[i] = Node{Chunk: chunk, Index: i}
		g.Nodes[i] = &nodes[i]
	}
	g.index, g.dependents = &index{nodes: g.Nodes}, sync.OnceValue(g.groupsByMember)
	groups := map[compile.Target]*Group{}
	for _, node := range g.Nodes {
		for _, r := range node.Requisites {
			if slices.Contains(disabled, string(r.Kind)) {
				continue
			}
			if groups[r.Target] == nil {
				groups[r.Target] = g.newGroup(g.index.match(r.Target))
			}
			node.add(Edge{r, groups[r.Target]})
		}
	}
	g.mirrorPrereqs()
	return g
}

func (g *Graph) newGroup(members []*Node) *Group {
	group := &Group{Index: len(g.Groups), Members: members}
	g.Groups = append(g.Groups, group)
	return group
}

func (n *Node) add(edge Edge) {
	switch edge.Kind {
	case compile.Listen, compile.ListenIn:
		n.Listens = append(n.Listens, edge)
		return
	case compile.Require, compile.RequireAny, compile.Watch, compile.WatchAny:
		edge.needers = append(edge.needers, n)
	}
	n.Edges = append(n.Edges, edge)
}

// mirrorPrereqs makes the targets of a prereq wait for it, also those that it
// names by a glob or by one of their names, which the compiler does not see.
func (g *Graph) mirrorPrereqs() {
	mirrors := map[*Group]*Group{}
	for _, node := range g.Nodes {
		for _, edge := range node.Edges {
			if edge.Kind != compile.Prereq {
				continue
			}
			mirror := mirrors[edge.Group]
			if mirror == nil {
				mirror = g.newGroup(nil)
				mirrors[edge.Group] = mirror
				r := compile.Requisite{Kind: compile.Prerequired, Target: compile.Target{Module: node.Module, Pattern: node.ID}, Pos: edge.Pos}
				for _, target := range edge.Members {
					target.add(Edge{r, mirror})
				}
			}
			mirror.Members = append(mirror.Members, node)
		}
	}
}

// Missing returns the node's requisites that name no state.
func (n *Node) Missing() []compile.Requisite {
	var missing []compile.Requisite
	for _, edge := range n.Edges {
		if len(edge.Members) == 0 {
			missing = append(missing, edge.Requisite)
		}
	}
	return missing
}

// Required returns the states that n requires, directly or through others.
func (n *Node) Required() []*Node {
	found := []*Node{n}
	seen, seenGroups := map[*Node]bool{n: true}, map[*Group]bool{}
	for i := 0; i < len(found); i++ {
		for _, edge := range found[i].Edges {
			if edge.Kind == compile.Require && !seenGroups[edge.Group] {
				seenGroups[edge.Group] = true
				found = appendUnseen(found, edge.Members, seen)
			}
		}
	}
	return found[1:]
}

// Dependents returns the states that require or watch n directly.
func (g *Graph) Dependents(n *Node) []*Node {
	var found []*Node
	seen := map[*Node]bool{}
	for _, group := range g.dependents()[n] {
		found = appendUnseen(found, group.needers, seen)
	}
	return found
}

func (g *Graph) groupsByMember() map[*Node][]*Group {
	groups := map[*Node][]*Group{}
	for _, group := range g.Groups {
		for _, member := range group.Members {
			groups[member] = append(groups[member], group)
		}
	}
	return groups
}

func appendUnseen(list, nodes []*Node, seen map[*Node]bool) []*Node {
	for _, node := range nodes {
		if !seen[node] {
			seen[node], list = true, append(list, node)
		}
	}
	return list
}
