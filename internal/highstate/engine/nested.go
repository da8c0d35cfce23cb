package engine

import (
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/value"
	"brine/modules"
)

// nested runs a state function on behalf of the state of c, whose requisites and forecast it shares.
func (c *call) nested(h *modules.Host, fullName string, args *value.Map, dry bool) *value.Map {
	module, function, _ := strings.Cut(fullName, ".")
	node := *c.node
	node.Chunk = compile.NewChunk(module, function, args)
	node.ID, node.SLS = c.node.ID, c.node.SLS
	options := *c.options
	options.Strict = false
	inner := &call{
		Result: newResult(node.Chunk, Succeeded, ""), node: &node, graph: c.graph, options: &options, host: h,
		forecast: c.forecast, protected: c.protected, released: c.released, triggers: c.triggers,
		dry: dry || c.dry, preview: c.preview || !c.dry, contingent: c.contingent,
	}
	err := survive(func() (err error) {
		if inner.function, err = options.States.Lookup(fullName); err != nil {
			return err
		}
		return inner.take(inner.observe())
	})
	if inner.preview = c.preview; err != nil {
		inner.fail(err)
	}
	result := inner.Value()
	for _, key := range []string{"__sls__", "__run_num__", "start_time", "duration", "__id__"} {
		result.Delete(key)
	}
	return result
}

// altersModules says whether users' code may now find libraries or programs that it has missed.
func (c *call) altersModules() bool {
	installs := c.node.Module == "pkg" || c.node.Module == "pip"
	return c.flag("force_reload_modules") || !c.dry && c.Changed() && (installs || c.flag("reload_modules"))
}
