// Package engine runs a graph of states in Salt's order. It alone takes the
// steps that states describe, and in a dry run it takes none. It may import
// graph, compile, protect, states, modules and the packages below them.
package engine

import (
	"slices"

	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
	"brine/internal/highstate/protect"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// Options say how to run.
type Options struct {
	States *states.Registry
	DryRun bool
	// Mock, in a dry run, has every state succeed without a call.
	Mock bool
	// Strict makes an error, and not a warning, of an argument that a function does not know.
	Strict bool
	// OnlyID, if not "", runs the states with this ID and what they need.
	OnlyID string
	// Skip, if set, says which states to pass over.
	Skip func(*graph.Node) bool
	// LoadPillar serves reload_pillar.
	LoadPillar func() (*value.Map, error)
	// ReloadModules, if not nil, serves reload_modules.
	ReloadModules func()
}

type run struct {
	Options
	host      *modules.Host
	graph     *graph.Graph
	forecast  *states.Forecast // nil in a real run
	policy    policy
	protected *protect.List

	steps   []step       // for each node
	groups  []groupState // for each group
	path    []*graph.Node
	results []*Result
	number  int // Salt counts every call of a function, also a retry or a reaction
	guesses int
	stopped bool
}

// step is how far a node has come.
type step struct {
	result     *Result
	preview    *Result // what it would do, for a prereq
	visiting   bool
	previewing bool
}

// Run returns the results of the states in the order in which they began.
func Run(h *modules.Host, g *graph.Graph, options Options) []*Result {
	r := &run{
		Options: options, host: h, graph: g, policy: newPolicy(h), protected: protect.Open(h.Config, options.DryRun),
		steps: make([]step, len(g.Nodes)), groups: make([]groupState, len(g.Groups)),
	}
	if r.DryRun {
		r.forecast = &states.Forecast{}
	}
	r.prefetch()
	for _, n := range g.Nodes {
		if r.OnlyID == "" || n.ID == r.OnlyID {
			r.visit(n)
		}
	}
	for _, result := range r.results {
		result.wait()
	}
	if r.OnlyID == "" {
		r.notifyListeners()
	}
	return r.results
}

// visit runs what a state needs, and then the state.
func (r *run) visit(n *graph.Node) {
	s := &r.steps[n.Index]
	if s.result != nil || r.stopped {
		return
	}
	s.visiting = true
	v := r.prepare(n, false)
	s.visiting = false
	if s.result != nil || r.stopped {
		return
	}
	if v.instead != nil && s.preview != nil && s.preview.Status == Failed {
		v.instead = s.preview // it holds the cause; the prereq has only failed with it
	}
	if v.instead != nil {
		s.result = r.record(v.instead)
		return
	}
	c := r.newCall(n, v)
	s.result = r.start(c, c.run)
}

// preview finds out what a state would do, for the prereq of another.
func (r *run) preview(n *graph.Node) {
	s := &r.steps[n.Index]
	if s.result != nil || s.preview != nil {
		return
	}
	s.previewing = true
	v := r.prepare(n, true)
	s.previewing = false
	switch {
	case s.result != nil || r.stopped:
	case v.instead == nil:
		c := r.newCall(n, v)
		c.dry, c.preview = true, true
		c.run()
		s.preview = c.Result
	case v.provisional || s.visiting:
		s.preview = v.instead
	default:
		s.result = r.record(v.instead)
	}
}

// prepare brings a state's requisites to an end, and judges by them whether it is to run.
func (r *run) prepare(n *graph.Node, previewing bool) verdict {
	if r.Skip != nil && r.Skip(n) {
		return verdict{instead: passOver(n.Chunk, "State was left out")}
	}
	if refusal := r.policy.disabled(n.Chunk); refusal != "" {
		return verdict{instead: newResult(n.Chunk, Failed, refusal)}
	}
	if missing := n.Missing(); missing != nil {
		return verdict{instead: newResult(n.Chunk, Failed, r.describeMissing(missing))}
	}
	r.path = append(r.path, n)
	defer func() { r.path = r.path[:len(r.path)-1] }()
	edges := n.Edges
	if previewing {
		edges = slices.DeleteFunc(slices.Clone(edges), func(e graph.Edge) bool { return e.Kind == compile.Prerequired })
	}
	for _, edge := range edges {
		if ahead := r.pull(edge, previewing); ahead != nil {
			return verdict{instead: newResult(n.Chunk, Failed, describeCycle(r.path, ahead, edge.PosOf(ahead)))}
		}
		if r.stopped {
			return verdict{}
		}
	}
	return r.judge(n, edges)
}

// pull runs or previews the states of an edge. It returns one that closes a cycle, if any.
func (r *run) pull(edge graph.Edge, previewing bool) *graph.Node {
	group := &r.groups[edge.Index]
	if edge.Kind == compile.Prereq && group.previewed != nil {
		return nil
	}
	for group.begun < len(edge.Members) && r.steps[edge.Members[group.begun].Index].result != nil {
		group.begun++
	}
	for _, member := range edge.Members[group.begun:] {
		switch s := &r.steps[member.Index]; {
		case s.result != nil || r.stopped:
		case s.previewing:
			return member
		case edge.Kind == compile.Prereq || previewing && r.heldByPrereq(member):
			r.preview(member)
		case s.visiting:
			return member
		default:
			r.visit(member)
		}
	}
	return nil
}

// heldByPrereq says whether a state waits for a prereq that is being judged right now.
func (r *run) heldByPrereq(n *graph.Node) bool {
	underWay := func(m *graph.Node) bool { return r.steps[m.Index].visiting || r.steps[m.Index].previewing }
	return slices.ContainsFunc(n.Edges, func(e graph.Edge) bool {
		return e.Kind == compile.Prerequired && slices.ContainsFunc(e.Members, underWay)
	})
}
