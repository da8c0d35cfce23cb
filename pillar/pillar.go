// Package pillar compiles one minion's pillar from the top files and SLS files
// of a pillar tree. It may import top, targeting, render, merge and the packages below them.
package pillar

import (
	"cmp"
	"errors"
	"io/fs"

	"brine/internal/merge"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/top"
	"brine/internal/value"
)

// Request asks for one minion's pillar.
type Request struct {
	// Env is the one environment to read. With "", the pillarenv setting decides, and without that all are read.
	Env string
	// Saltenv is that of the job, if it names one.
	Saltenv string
	// Base, if not nil, is what the files see as their pillar, and are merged into.
	Base *value.Map
	// Selection, if not nil, takes the place of what the top files choose.
	Selection top.Selection
	// Trace, if not nil, is shown what each file says itself, in the order of merging. It must not change the data.
	Trace func(file top.SLS, data *value.Map)
	// Entering, if not nil, is told of the external source that Trace is about to show, and of "" after it.
	Entering func(source string)
	// Externals are merged after the files, or with ext_pillar_first before them.
	Externals []External
	// NewRenderer returns a renderer whose Files are the pillar tree, whose Config
	// has the minion's id, and whose templates get visible as their pillar.
	NewRenderer func(visible *value.Map) *render.Renderer
}

// Compile returns a pillar of the caller's own, or an *Error: never a part of one.
func Compile(request Request) (*value.Map, error) {
	request.Base = cmp.Or(request.Base, value.NewMap(0))
	c := &compiler{Renderer: request.NewRenderer(request.Base.Copy()), trace: request.Trace}
	pillar, err := c.compile(request)
	if fault, ok := errors.AsType[*top.FileError](err); ok {
		c.fail(fault.File, fault.Err)
	} else if err != nil {
		c.fail("the pillar tree", err)
	}
	if len(c.failures) > 0 {
		return nil, &Error{c.failures}
	}
	return pillar, nil
}

type compiler struct {
	*render.Renderer
	strategy merge.Strategy
	failures []Failure
	trace    func(top.SLS, *value.Map)
}

func (c *compiler) fail(file string, err error) {
	c.failures = append(c.failures, Failure{File: file, Err: err})
}

func (c *compiler) merge(earlier, later *value.Map) {
	c.strategy.Into(earlier, later, c.Config.Bool("pillar_merge_lists"))
}

func (c *compiler) compile(request Request) (pillar *value.Map, err error) {
	defer value.Catch(&err)
	if c.strategy, err = merge.Parse(c.Config.Text("pillar_source_merging_strategy")); err != nil {
		return nil, err
	}
	pillar = request.Base.Copy()
	externalFirst := c.Config.Bool("ext_pillar_first")
	if externalFirst {
		c.mergeExternals(pillar, request)
		c.Renderer = request.NewRenderer(pillar.Copy())
	}
	selection, err := c.selection(request)
	if err != nil {
		return nil, err
	}
	for _, env := range selection {
		e := newEnvironment(c, env.Name)
		for _, item := range env.Items {
			for _, sls := range e.find(item) {
				c.merge(pillar, e.load(sls, nil))
			}
		}
	}
	if !externalFirst {
		c.mergeExternals(pillar, request)
	}
	return pillar, nil
}

// pillarenv returns the one environment to read, or "" for all.
func (c *compiler) pillarenv(request Request) string {
	only := request.Env
	if only == "" && c.Config.Bool("pillarenv_from_saltenv") {
		only = request.Saltenv
	}
	return cmp.Or(only, c.Config.Text("pillarenv"))
}

func (c *compiler) selection(request Request) (top.Selection, error) {
	if request.Selection != nil {
		return request.Selection, nil
	}
	if only := c.pillarenv(request); only != "" {
		return top.Pillar(c.Renderer, []string{only}, only)
	}
	saltenv := cmp.Or(request.Saltenv, "base")
	if c.strategy == merge.None {
		return top.Pillar(c.Renderer, []string{saltenv}, "")
	}
	envs, err := c.Files.Envs()
	if err != nil {
		return nil, err
	}
	// Roots named __env__ serve the job's environment, which is not among those listed.
	return top.Pillar(c.Renderer, append(envs, saltenv), "")
}

// find returns the files that a name or a glob stands for.
func (e *environment) find(item top.Item) []top.SLS {
	names, err := top.Expand(e.Files, e.name, item.Name)
	if err != nil {
		e.fail(item.Name, err)
		return nil
	}
	var files []top.SLS
	for _, name := range names {
		switch sls, err := top.Find(e.Files, e.name, name); {
		case err == nil:
			files = append(files, sls)
		case !errors.Is(err, fs.ErrNotExist):
			e.fail(name, err)
		case !item.IgnoreMissing:
			e.fail(name, source.Errorf(item.Pos, "Specified SLS '%s' in environment '%s' is not available", name, e.name))
		}
	}
	return files
}
