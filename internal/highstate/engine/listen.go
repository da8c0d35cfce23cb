package engine

import (
	"fmt"
	"slices"

	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
	"brine/internal/source"
	"brine/internal/value"
)

// notifyListeners lets each state that listens to a changed one react, once.
// As in Salt, a hard failure does not spare the changes before it their reactions.
func (r *run) notifyListeners() {
	listeners, missing := r.listeners()
	r.stopped = r.stopped && r.host.Ctx.Err() != nil
	first := len(r.results)
	notified := map[*graph.Node]bool{}
	for _, n := range listeners {
		if !notified[n] && !r.stopped && r.policy.disabled(n.Chunk) == "" {
			notified[n] = true
			reaction := *n.Chunk
			reaction.ID, reaction.Function = "listener_"+n.ID, "mod_watch"
			c := r.newCall(n, verdict{})
			c.Chunk = &reaction
			r.start(c, c.react)
		}
	}
	for _, result := range r.results[first:] {
		result.wait()
	}
	reported := map[compile.Target]bool{}
	for _, m := range missing {
		if !reported[m.Target] {
			reported[m.Target] = true
			r.list(r.listenError(m))
		}
	}
}

// listeners returns the states that are to react, in order, and the requisites that name no state.
func (r *run) listeners() (listeners []*graph.Node, missing []compile.Requisite) {
	changed := func(n *graph.Node) bool {
		result := r.steps[n.Index].result
		return result != nil && result.Changed()
	}
	heard, told := map[*graph.Group]bool{}, map[*graph.Group]bool{}
	for _, n := range r.graph.Nodes {
		for _, edge := range n.Listens {
			if _, known := heard[edge.Group]; !known {
				heard[edge.Group] = slices.ContainsFunc(edge.Members, changed)
			}
			switch {
			case edge.Kind == compile.ListenIn && !changed(n):
			case len(edge.Members) == 0 && edge.Module == compile.AnyModule:
				if result := r.steps[n.Index].result; result != nil {
					result.warn(source.Errorf(edge.Pos, "%s names no state, and was ignored: %s", edge.Kind, edge.Target).Error())
				}
			case len(edge.Members) == 0:
				missing = append(missing, edge.Requisite)
			case edge.Kind == compile.ListenIn && !told[edge.Group]:
				told[edge.Group], listeners = true, append(listeners, edge.Members...)
			case edge.Kind == compile.Listen && heard[edge.Group]:
				listeners = append(listeners, n)
			}
		}
	}
	return listeners, missing
}

func (r *run) listenError(m compile.Requisite) *Result {
	const marker = "Listen_Error"
	chunk := &compile.Chunk{Module: marker, Function: marker, ID: "listen_" + m.Pattern, Name: "listen_" + m.Module, Pos: m.Pos}
	result := newResult(chunk, Failed, fmt.Sprintf("Referenced state %s does not exist\n%v",
		m.Target, source.Errorf(m.Pos, "no state matches '%s'%s", m.Target, r.hint(m.Target))))
	result.Name = value.String("listen_" + m.Module + ":" + m.Pattern)
	return result
}
