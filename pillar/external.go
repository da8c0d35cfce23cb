package pillar

import (
	"errors"
	"fmt"

	"brine/internal/render"
	"brine/internal/top"
	"brine/internal/value"
)

// External is a source of pillar other than the files. It has either Fetch or Trees.
type External struct {
	Name  string
	Fetch func(soFar *value.Map) (*value.Map, error)
	// Trees returns further pillar trees for a job, whose pillarenv may be "".
	Trees func(pillarenv string) []Tree
}

// Tree is a pillar tree with a top file of its own, and one environment at most.
type Tree struct {
	Name        string
	NewRenderer func(visible *value.Map) *render.Renderer
}

func (c *compiler) mergeExternals(pillar *value.Map, request Request) {
	enter := request.Entering
	if enter == nil {
		enter = func(string) {}
	}
	defer enter("")
	for _, external := range request.Externals {
		if external.Trees == nil {
			enter(external.Name)
			c.merge(pillar, c.fetch(external, pillar))
			continue
		}
		all := value.NewMap(0)
		for _, tree := range external.Trees(c.pillarenv(request)) {
			enter(external.Name + " " + tree.Name)
			c.merge(all, c.compileTree(external.Name, tree))
		}
		c.merge(pillar, all)
	}
}

// fetch notes a failure, which gives nil.
func (c *compiler) fetch(external External, soFar *value.Map) *value.Map {
	data, err := external.Fetch(soFar)
	if err != nil {
		c.fail(external.Name, fmt.Errorf("%s: %w", external.Name, err))
		return nil
	}
	if c.trace != nil {
		c.trace(top.SLS{Name: external.Name}, data)
	}
	return data
}

// compileTree notes failures, which give nil. The minion is not told the name of the tree.
func (c *compiler) compileTree(source string, tree Tree) *value.Map {
	visible := value.NewMap(0)
	envs, err := tree.NewRenderer(visible).Files.Envs()
	if err != nil {
		c.fail(source, fmt.Errorf("%s: %w", source, err))
	}
	if len(envs) == 0 {
		return nil
	}
	data, err := Compile(Request{Env: envs[0], Trace: c.trace, NewRenderer: func(*value.Map) *render.Renderer { return tree.NewRenderer(visible) }})
	if failed, ok := errors.AsType[*Error](err); ok {
		for _, failure := range failed.Failures {
			c.failures = append(c.failures, Failure{failure.File + " of " + source, fmt.Errorf("%s %s: %w", source, tree.Name, failure.Err), tree.Name})
		}
	}
	return data
}
