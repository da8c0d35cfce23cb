package validate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/graph"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
	"brine/states/cron"
	"brine/states/file"
	"brine/states/module"
)

// checks holds, for some states, the part of their work that needs only the tree.
var checks = sync.OnceValue(func() *states.Registry {
	return function.NewRegistry("check", file.Checks(), module.Checks(), cron.Checks())
})

func (p *pass) checkStates(h *modules.Host, g *graph.Graph) {
	// An accumulator is filled before the template that reads it.
	for _, accumulators := range []bool{true, false} {
		for _, n := range g.Nodes {
			key := n.Env + ":" + n.SLS + ":" + n.Tag()
			if (n.FullName() == "file.accumulated") == accumulators && (accumulators || !p.checked[key]) {
				p.checked[key] = true
				p.checkState(h, g, n)
			}
		}
	}
}

func (p *pass) checkState(h *modules.Host, g *graph.Graph, n *graph.Node) {
	p.env = n.Env
	for _, warning := range slices.Concat(n.Warnings, engine.Cautions(n.Chunk)) {
		p.warn(warning, n.Pos)
	}
	f, err := catalog.States().Lookup(n.FullName())
	if err != nil {
		p.unknownFunction(n, err)
		return
	}
	host := *h
	host.Saltenv = n.SourceEnv(p.Config.Bool("lock_saltenv"))
	keywords, open := engine.Keywords(n.Args, f), openArguments(n.Args)
	faults := f.Faults(keywords, func(err error) { p.warn(err, n.Pos) })
	for _, err := range faults {
		if placed, ok := errors.AsType[*source.Error](err); !ok || !slices.Contains(open, placed.Pos) {
			p.add(err, n.Pos)
		}
	}
	first := len(p.findings)
	sourcesFound := p.checkSources(host.Saltenv, n)
	if check, err := checks().Lookup(f.Name); err == nil && faults == nil && sourcesFound {
		context := engine.Context(&host, g, n, func(warning string) { p.warn(errors.New(warning), placeOfWarning(n, warning)) })
		if _, err := check.Call(context, function.Args{Keywords: keywords, Warn: func(error) {}}); err != nil {
			p.addEach(err, n.Pos, open != nil)
		}
	}
	for _, f := range p.findings[first:] {
		if slices.ContainsFunc([]string{"onlyif", "unless", "creates"}, n.Args.Has) {
			f.soften("The state fails if its conditions let it run.")
		} else if p.pillarUnsure != "" && n.Args.Has("contents_pillar") {
			f.soften(p.pillarUnsure)
		}
	}
}

// addEach adds an error, or each of those that it joins. With open arguments, only a fault in a template counts.
func (p *pass) addEach(err error, state source.Pos, open bool) {
	for _, err := range source.Split(err) {
		if _, placed := errors.AsType[*source.Error](err); placed || !open {
			p.add(err, state)
		}
	}
}

// placeOfWarning returns the place of the argument that a state's warning is about, or else the state's.
func placeOfWarning(n *graph.Node, warning string) source.Pos {
	_, rest, _ := strings.Cut(warning, " has no argument ")
	name, _, _ := strings.Cut(rest, ";")
	if n.Args.Has(name) {
		return n.Args.Pos(value.String(name))
	}
	return n.Pos
}

func (p *pass) unknownFunction(n *graph.Node, err error) {
	if p.hasPython("_states", n.Module) {
		err = fmt.Errorf("%s: %w", n.FullName(), errPython)
	} else if n.Function == compile.NoFunction {
		err = fmt.Errorf("%s declares no function; write %[1]s.FUNCTION", n.Module)
	}
	p.add(err, n.Pos)
}

// openArguments returns the places of the arguments whose values only a run will know.
func openArguments(args *value.Map) (places []source.Pos) {
	for key, v := range args.All() {
		if isOpen(value.Str(v)) {
			places = append(places, args.Pos(key))
		}
	}
	return places
}

func isOpen(text string) bool {
	return strings.Contains(text, placeholder) || strings.Contains(text, "__slot__:")
}
