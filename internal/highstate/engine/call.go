package engine

import (
	"errors"
	"fmt"
	"time"

	"brine/internal/function"
	"brine/internal/highstate/graph"
	"brine/internal/highstate/protect"
	"brine/internal/highstate/subject"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// call is one state at work. Of the run it uses only what never changes, so it can go on in the background.
type call struct {
	*Result
	node       *graph.Node
	graph      *graph.Graph
	options    *Options
	host       *modules.Host
	forecast   *states.Forecast
	protected  *protect.List
	triggers   []*graph.Node
	dry        bool
	preview    bool // dry, and for a prereq
	contingent bool // dry, and it runs only if a pending step fails

	function *states.Func
	onWatch  func() (*states.Change, error)
	released []subject.Thing // by protect: False
	withheld bool
	hopeless bool // the declaration is wrong, which neither check_cmd nor retry can mend
	calls    int
}

func (r *run) newCall(n *graph.Node, v verdict) *call {
	c := &call{
		Result: newResult(n.Chunk, Succeeded, ""), node: n, graph: r.graph, options: &r.Options,
		forecast: r.forecast, protected: r.protected, triggers: v.triggers, contingent: v.contingent, dry: r.DryRun, host: r.host,
	}
	var err error
	if c.function, err = r.States.Lookup(n.FullName()); err != nil {
		err = errors.New(describeUnknownFunction(n.Chunk, err))
	} else if c.withheld, err = r.policy.withholds(r.host, n.Chunk); err == nil {
		err = c.enterScope(n.SourceEnv(r.policy.lockedEnv))
	}
	c.giveUpOn(err)
	for _, warning := range Cautions(n.Chunk) {
		c.warn(warning.Error())
	}
	return c
}

func (c *call) giveUpOn(err error) {
	if c.hopeless = err != nil; c.hopeless {
		c.fail(err)
	}
}

// detach gives the call its own grains and pillar, which templates may change.
func (c *call) detach() {
	pillar, err := c.host.Pillar()
	pillar = pillar.Copy()
	c.host = c.host.WithGrains(c.host.Grains().Copy()).WithPillar(func() (*value.Map, error) { return pillar, err })
	c.done = make(chan struct{})
}

// run calls the state, and lets it react if a watched state has changed and it has not.
func (c *call) run() {
	if !c.hopeless {
		c.giveUpOn(c.protect())
	}
	if c.options.Mock && !c.hopeless {
		c.Comment = "Not called, mocked"
		return
	}
	c.retry(func() error { return c.guarded(c.observe) })
	if c.triggers != nil && c.onWatch != nil && !c.Changed() && !c.Guarded {
		c.retry(func() error { return c.take(c.onWatch()) })
	}
	if c.contingent && !c.hopeless && (c.Status == Pending || c.Status == Failed) {
		c.Status, c.Comment = Unknown, states.KnownAfterApply+", as it runs only after a failure: "+c.Comment
	}
}

// react lets the state react to what it listens to.
func (c *call) react() {
	c.retry(func() error {
		return c.guarded(func() (*states.Change, error) {
			change, err := c.observe()
			if c.onWatch != nil {
				return c.onWatch()
			}
			if err == nil && change.Apply == nil {
				c.warn(c.function.Name + " has no reaction for listen to set off")
			}
			return change, err
		})
	})
}

// attempt makes one try, and has check_cmd judge it.
func (c *call) attempt(try func() error) {
	c.calls++
	c.Status, c.Comment, c.Changes, c.Change, c.Guarded, c.Err = Succeeded, "", nil, nil, false, nil
	if err := survive(try); err != nil {
		c.fail(err)
	}
	if !c.hopeless && (c.Status == Succeeded || c.Status == Failed) {
		c.checkOutcome()
	}
	c.Duration = time.Since(c.Start)
}

// survive makes a panic the failure of one state.
func survive(try func() error) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			err = fmt.Errorf("the state crashed, which is a fault in Brine: %v", caught)
		}
	}()
	defer value.Catch(&err)
	return try()
}

func (c *call) fail(err error) {
	// What a preview misses may be what the prereq is about to make.
	_, missing := errors.AsType[*states.MissingError](err)
	if _, unknown := errors.AsType[errUnknown](err); unknown || missing && (c.preview || c.forecast.Opaque()) {
		c.Status, c.Comment = Unknown, states.KnownAfterApply+": "+err.Error()
		c.foresee(&states.Change{Opaque: true})
		return
	}
	c.Status, c.Comment, c.Err = Failed, err.Error(), err
}

// guarded takes a change unless the state's conditions forbid it.
func (c *call) guarded(observe func() (*states.Change, error)) error {
	if err := c.checkConditions(); err != nil || c.Guarded {
		return err
	}
	if c.withheld {
		c.Status, c.Comment = Withheld, "Failed to meet global state conditions. State not called."
		return nil
	}
	return c.take(observe())
}

func (c *call) observe() (*states.Change, error) {
	keywords, err := c.keywords()
	if err != nil {
		return nil, err
	}
	c.Name = keywords.At("name")
	args := function.Args{Keywords: keywords}
	if !c.options.Strict {
		args.Warn = func(err error) { c.warn(err.Error()) }
	}
	change, err := c.function.Call(c.context(), args)
	if c.onWatch = nil; change != nil {
		c.onWatch = change.OnWatch
	}
	c.hopeless = err != nil && c.function.Check(args) != nil
	return change, err
}

func (c *call) context() *states.Context {
	context := Context(c.host, c.graph, c.node, c.warn)
	context.Forecast, context.Nested = c.forecast, c.nested
	context.Triggers = func() []states.Declaration { return declarations(c.triggers) }
	return context
}

// Context returns what a state has to work with before any other has run.
func Context(h *modules.Host, g *graph.Graph, n *graph.Node, warn func(string)) *states.Context {
	return &states.Context{
		Host: h, Declaration: declaration(n), Warn: warn,
		Required:   func() []states.Declaration { return declarations(n.Required()) },
		Dependents: func() []states.Declaration { return declarations(g.Dependents(n)) },
		Triggers:   func() []states.Declaration { return nil },
	}
}

func declaration(n *graph.Node) states.Declaration {
	return states.Declaration{ID: n.ID, SLS: n.SLS, Function: n.FullName(), Args: n.Args}
}

func declarations(nodes []*graph.Node) []states.Declaration {
	list := make([]states.Declaration, len(nodes))
	for i, n := range nodes {
		list[i] = declaration(n)
	}
	return list
}

// foresee lets later states of a dry run count on a step, if it is sure to be taken.
func (c *call) foresee(change *states.Change) {
	if c.forecast != nil && !c.preview && !c.contingent {
		c.forecast.Add(change)
	}
}

// take is the one place where a step is taken.
func (c *call) take(change *states.Change, err error) error {
	if err != nil {
		if change != nil {
			c.Changes = change.Notes
		}
		return err
	}
	if c.dry = c.dry || change.OnlyForesee; c.dry && change.Foresee != nil {
		return c.take(change.Foresee())
	}
	if c.Comment = change.Comment; change.Name != nil {
		c.Name = change.Name
	}
	if change.Apply == nil {
		c.Changes = change.Notes
		return nil
	}
	if err := c.protected.Check(change, c.forecast, c.released); err != nil {
		c.hopeless = true
		return err
	}
	if c.Change = change; c.dry {
		c.Status, c.Changes = Pending, change.Predicted
		c.foresee(change)
		return nil
	}
	outcome, err := change.Apply()
	if c.Comment, c.Changes = outcome.Comment, outcome.Changes; outcome.Name != nil {
		c.Name = outcome.Name
	}
	return err
}
