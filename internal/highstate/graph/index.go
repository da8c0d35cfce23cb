package graph

import (
	"cmp"
	"slices"
	"sort"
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
	nodes              map[string][]*Node
	byPrefix, bySuffix []string // the texts, sorted from their start and from their end
}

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

// candidates returns the texts that begin as a glob does, or those that end as it does, whichever are fewer.
func (ns *names) candidates(glob string) []string {
	if ns.byPrefix == nil {
		for text := range ns.nodes {
			ns.byPrefix = append(ns.byPrefix, text)
		}
		slices.Sort(ns.byPrefix)
		ns.bySuffix = slices.SortedFunc(slices.Values(ns.byPrefix), compareFromEnd)
	}
	prefix, suffix := glob[:strings.IndexAny(glob, "*?[")], glob[strings.LastIndexAny(glob, "*?[]")+1:]
	begin := span(ns.byPrefix, prefix, strings.Compare, strings.HasPrefix)
	end := span(ns.bySuffix, suffix, compareFromEnd, strings.HasSuffix)
	if len(end) < len(begin) {
		return end
	}
	return begin
}

// span returns the sorted texts that have an affix.
func span(sorted []string, affix string, compare func(a, b string) int, has func(text, affix string) bool) []string {
	first, _ := slices.BinarySearchFunc(sorted, affix, compare)
	rest := sorted[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !has(rest[i], affix) })]
}

func compareFromEnd(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if c := cmp.Compare(a[len(a)-i], b[len(b)-i]); c != 0 {
			return c
		}
	}
	return cmp.Compare(len(a), len(b))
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
