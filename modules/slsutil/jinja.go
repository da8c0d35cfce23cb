package slsutil

import (
	"brine/internal/value"
	"brine/modules"
)

// JinjaFunctions show what a template would import.
func JinjaFunctions() []*modules.Func {
	return []*modules.Func{
		pure("jinja.load_map", "Return a variable that a Jinja file of the state tree sets.", "nginx/map.jinja nginx", loadMap),
		pure("jinja.import_yaml", "Render a file of the state tree, and read it as YAML.", "nginx/defaults.yaml", importer("import_yaml")),
		pure("jinja.import_json", "Render a file of the state tree, and read it as JSON.", "nginx/defaults.json", importer("import_json")),
	}
}

type importArgs struct {
	Path string `arg:"path,required" doc:"The file's path in the state tree."`
}

type loadMapArgs struct {
	importArgs
	Variable string `arg:"value,required" doc:"The name of the variable."`
}

func loadMap(h *modules.Host, a loadMapArgs) (value.Value, error) {
	const text = "{% import __path as __file with context %}{{ __file | attr(__name) | tojson }}"
	return evaluateImport(h, text, value.MapOf("__path", a.Path, "__name", a.Variable))
}

func importer(tag string) func(*modules.Host, importArgs) (value.Value, error) {
	return func(h *modules.Host, a importArgs) (value.Value, error) {
		return evaluateImport(h, "{% "+tag+" __path as __data %}{{ __data | tojson }}", value.MapOf("__path", a.Path))
	}
}

func evaluateImport(h *modules.Host, text string, vars *value.Map) (value.Value, error) {
	return renderer(h, rendererArgs{Text: text, Chain: "jinja|json", Env: h.Saltenv, Vars: vars})
}
