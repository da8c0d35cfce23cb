// Package graph resolves the requisites of chunks to the chunks that they
// name. It runs nothing. It may import compile, pattern and the packages below them.
package graph

import (
	"cmp"
	"slices"
	"sync"

	"brine/internal/highstate/compile"
	"brine/internal/source"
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
	// Of a batch: where each member is named, and the entries that name none.
	places  map[*Node]source.Pos
	missing []compile.Requisite
}

// PosOf returns where the edge names one of its states.
func (e Edge) PosOf(member *Node) source.Pos { return cmp.Or(e.places[member], e.Pos) }

// Resolve finds the states that each requisite names. It leaves out the disabled kinds of requisite.
func Resolve(chunks []*compile.Chunk, disabled []string) *Graph {
	g := &Graph{Nodes: make([]*Node, len(chunks))}
	nodes := make([]Node, len(chunks))
	for i, chunk := range chunks {
		nodes[i] = Node{Chunk: chunk, Index: i}
		g.Nodes[i] = &nodes[i]
	}
	g.index, g.dependents = &index{nodes: g.Nodes}, sync.OnceValue(g.groupsByMember)
	res := resolver{g, map[compile.Target]*Group{}, map[*compile.Batch]*Group{}}
	for _, node := range g.Nodes {
		for _, r := range node.Requisites {
			if !slices.Contains(disabled, string(r.Kind)) {
				res.link(node, r)
			}
		}
	}
	g.mirrorPrereqs()
	return g
}

// resolver makes one group for each target and each batch.
type resolver struct {
	*Graph
	targets map[compile.Target]*Group
	batches map[*compile.Batch]*Group
}

func (res resolver) link(node *Node, r compile.Requisite) {
	if r.Batch == nil {
		node.add(Edge{r, res.ofTarget(r.Target)})
		return
	}
	group := res.ofBatch(r.Batch)
	for _, entry := range group.missing {
		res.link(node, compile.Requisite{Kind: r.Kind, Target: entry.Target, Pos: cmp.Or(entry.Pos, r.Pos)})
	}
	if len(group.Members) > 0 {
		node.add(Edge{r, group})
	}
}

func (res resolver) ofTarget(t compile.Target) *Group {
	if res.targets[t] == nil {
		res.targets[t] = res.newGroup(res.index.match(t))
	}
	return res.targets[t]
}

func (res resolver) ofBatch(batch *compile.Batch) *Group {
	if group := res.batches[batch]; group != nil {
		return group
	}
	group := res.newGroup(nil)
	res.batches[batch], group.places = group, make(map[*Node]source.Pos, len(batch.Entries))
	for _, entry := range batch.Entries {
		members := res.index.match(entry.Target)
		if len(members) == 0 {
			group.missing = append(group.missing, entry)
		}
		for _, member := range members {
			if _, seen := group.places[member]; !seen {
				group.places[member], group.Members = entry.Pos, append(group.Members, member)
			}
		}
	}
	return group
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
				r := compile.Requisite{Kind: compile.Prerequired, Target: compile.Target{Module: node.Module, Pattern: node.ID}}
				for _, target := range edge.Members {
					r.Pos = edge.PosOf(target)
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
