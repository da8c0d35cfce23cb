package engine

import (
	"slices"

	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
)

// verdict is what a state's requisites say about it.
type verdict struct {
	instead     *Result       // the result of a state that is not to run
	triggers    []*graph.Node // shared with other verdicts; nil unless a watched state has changed
	provisional bool          // it rests on a preview of a state that has yet to run
	contingent  bool          // in a dry run, onfail waits for a step that may fail
}

// tally sums up the results of some states.
type tally struct {
	failed      []*graph.Node
	changed     []*graph.Node // and not failed
	ran         bool          // one has not failed, and was not passed over by onchanges or onfail
	settled     bool          // one has not failed, and has no pending step that might
	pending     bool
	provisional bool
}

// groupState keeps what is known of a group, so that many edges to a large one cost little.
type groupState struct {
	begun            int // this many of the first members have a result
	final, previewed *tally
}

func (r *run) tallyOf(edge graph.Edge) *tally {
	group := &r.groups[edge.Index]
	if group.final != nil {
		return group.final
	}
	if edge.Kind == compile.Prereq && group.previewed != nil {
		return group.previewed
	}
	t := &tally{}
	for _, member := range edge.Members {
		result := r.steps[member.Index].result
		if result == nil {
			result, t.provisional = r.steps[member.Index].preview, true
		}
		t.add(member, result.wait())
	}
	if !t.provisional {
		group.final = t
	} else if edge.Kind == compile.Prereq {
		group.previewed = t
	}
	return t
}

func (t *tally) add(n *graph.Node, result *Result) {
	if result.Status == Failed {
		t.failed = append(t.failed, n)
		return
	}
	pending := result.Status == Pending || result.Status == Unknown
	t.settled, t.pending, t.ran = t.settled || !pending, t.pending || pending, t.ran || !result.PassedOver
	if result.Changed() {
		t.changed = append(t.changed, n)
	}
}

// findings is what the states of one kind of requisite have done, between them.
type findings struct{ named, failed, changed, ran, settled, pending bool }

func (r *run) find(edges []graph.Edge, kinds ...compile.Kind) (f findings) {
	for _, edge := range edges {
		if slices.Contains(kinds, edge.Kind) {
			t := r.tallyOf(edge)
			f = findings{
				named: true, failed: f.failed || t.failed != nil, changed: f.changed || t.changed != nil,
				ran: f.ran || t.ran, settled: f.settled || t.settled, pending: f.pending || t.pending,
			}
		}
	}
	return f
}

// judge needs a result or a preview of every state that the edges name.
func (r *run) judge(n *graph.Node, edges []graph.Edge) (v verdict) {
	for _, edge := range edges {
		t := r.tallyOf(edge)
		v.provisional = v.provisional || t.provisional && edge.Kind != compile.Prereq
		if edge.Kind == compile.Watch || edge.Kind == compile.WatchAny {
			v.triggers = concat(v.triggers, t.changed)
		}
	}
	prereq, onchanges := r.find(edges, compile.Prereq), r.find(edges, compile.Onchanges, compile.OnchangesAny)
	var noFailure bool
	noFailure, v.contingent = r.awaitsFailure(edges)
	switch {
	case r.needsFailed(edges):
		v.instead = newResult(n.Chunk, Failed, r.describeFailed(edges))
	case prereq.named && !prereq.changed:
		v.instead = newResult(n.Chunk, Succeeded, "No changes detected")
	case noFailure:
		v.instead = passOver(n.Chunk, "State was not run because onfail req did not change")
	case onchanges.named && !onchanges.changed:
		v.instead = passOver(n.Chunk, "State was not run because none of the onchanges reqs changed")
	}
	return v
}

func concat(a, b []*graph.Node) []*graph.Node {
	if a == nil {
		return slices.Clip(b)
	}
	return append(a, b...)
}

// needsFailed says whether a state fails with its requisites.
func (r *run) needsFailed(edges []graph.Edge) bool {
	all := r.find(edges, compile.Require, compile.Watch, compile.Prereq, compile.Prerequired, compile.Onchanges)
	required, watched, changes := r.find(edges, compile.RequireAny), r.find(edges, compile.WatchAny), r.find(edges, compile.OnchangesAny)
	return all.failed || required.failed && !required.ran || watched.failed && !watched.ran || changes.failed && !changes.changed
}

// awaitsFailure says whether an onfail requisite holds a state back, or else whether that depends on a pending step.
func (r *run) awaitsFailure(edges []graph.Edge) (heldBack, contingent bool) {
	all := r.find(edges, compile.OnfailAll)
	heldBack, contingent = all.settled, all.pending
	for _, kind := range []compile.Kind{compile.Onfail, compile.OnfailAny} {
		if one := r.find(edges, kind); one.named && !one.failed {
			heldBack, contingent = heldBack || !one.pending, true
		}
	}
	return heldBack, contingent
}
