package graph

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/pattern"
	"brine/internal/spell"
)

// index finds nodes by ID or name, and by SLS. Each part is built on first use.
type index struct {
	nodes         []*Node
	byName, bySLS names
}

// names finds nodes by a text or a glob.
type names struct {
	nodes map[string][]*Node

	// For globs: all texts, each between two edges, and where each one begins in that.
	joined *suffixarray.Index
	texts  []string
	starts []int
}

const textEdge = "\x00"

func (x *index) match(t compile.Target) []*Node {
	if x.byName.nodes == nil {
		x.build()
	}
	if t.Module == compile.WholeSLS {
		return x.bySLS.match(t.Pattern)
	}
	return slices.DeleteFunc(x.byName.match(t.Pattern), func(n *Node) bool { return !n.isOf(t.Module) })
}

func (n *Node) isOf(module string) bool { return module == compile.AnyModule || module == n.Module }

func (x *index) build() {
	byName, bySLS := make(map[string][]*Node, len(x.nodes)), map[string][]*Node{}
	for _, n := range x.nodes {
		bySLS[n.SLS] = append(bySLS[n.SLS], n)
		byName[n.ID] = append(byName[n.ID], n)
		if n.Name != n.ID {
			byName[n.Name] = append(byName[n.Name], n)
		}
	}
	x.byName.nodes, x.bySLS.nodes = byName, bySLS
}

// match returns a new list, in the order of the nodes. A text that looks like a glob also matches itself.
func (ns *names) match(glob string) []*Node {
	found := slices.Clone(ns.nodes[glob])
	if !pattern.IsGlob(glob) {
		return found
	}
	for _, text := range ns.candidates(glob) {
		if pattern.Match(glob, text) {
			found = append(found, ns.nodes[text]...)
		}
	}
	slices.SortFunc(found, func(a, b *Node) int { return cmp.Compare(a.Index, b.Index) })
	return slices.Compact(found)
}

// candidates returns the texts that hold the rarest fixed part of a glob.
func (ns *names) candidates(glob string) []string {
	if ns.joined == nil {
		ns.join()
	}
	parts := fixedParts(textEdge + glob + textEdge)
	for limit := 8; limit <= len(ns.texts); limit *= 4 {
		for _, part := range parts {
			if offsets := ns.joined.Lookup([]byte(part), limit); len(offsets) < limit {
				return ns.textsAt(offsets)
			}
		}
	}
	return ns.texts
}

func (ns *names) join() {
	var joined []byte
	for text := range ns.nodes {
		ns.texts, ns.starts = append(ns.texts, text), append(ns.starts, len(joined))
		joined = append(joined, textEdge+text+textEdge...)
	}
	ns.joined = suffixarray.New(joined)
}

func (ns *names) textsAt(offsets []int) []string {
	texts := make([]string, len(offsets))
	for i, offset := range offsets {
		after, _ := slices.BinarySearch(ns.starts, offset+1)
		texts[i] = ns.texts[after-1]
	}
	return texts
}

// fixedParts returns texts that every match of a glob holds. It passes over all from the first bracket to the last.
func fixedParts(glob string) []string {
	if open := strings.IndexByte(glob, '['); open >= 0 {
		glob = glob[:open] + "*" + glob[strings.LastIndexAny(glob, "[]")+1:]
	}
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' })
}

// Hint returns "; did you mean TARGET?" for a target that names no state, or "". It reads every node.
func (g *Graph) Hint(t compile.Target) string {
	var known []string
	for _, n := range g.Nodes {
		switch {
		case t.Module == compile.WholeSLS:
			known = append(known, n.SLS)
		case n.isOf(t.Module):
			known = append(known, n.ID, n.Name)
		case n.ID == t.Pattern || n.Name == t.Pattern:
			return "; did you mean " + compile.Target{Module: n.Module, Pattern: t.Pattern}.String() + "?"
		}
	}
	return spell.Hint(t.Pattern, slices.Compact(known))
}
