package slsutil_test

import (
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/slsutil"
)

func TestJinjaImports(t *testing.T) {
	moduletest.Templates(t, moduletest.Setup{
		Functions: [][]*modules.Func{slsutil.JinjaFunctions()}, Grains: value.MapOf("os", "Debian"),
		Tree: map[string]string{
			"app/map.jinja": "{% import_yaml 'app/it\"s.yaml' as d %}{% set app = {'os': grains.os, 'port': d.port} %}{% set none_yet = [] %}",
			`app/it"s.yaml`: "port: {{ 40 * 2 }}",
			"app/list.json": "[1, null]",
			"loop.jinja":    "{% set x = salt.jinja.load_map('loop.jinja', 'x') %}",
		},
	}, [][2]string{
		{"{{ salt.jinja.load_map('app/map.jinja', 'app') }}", "{'os': 'Debian', 'port': 80}"},
		{"{{ salt.jinja.load_map('app/map.jinja', 'none_yet') }}", "[]"},
		{`{{ salt.jinja.import_yaml('app/it"s.yaml') }}`, "{'port': 80}"},
		{"{{ salt.jinja.import_json('app/list.json') }}", "[1, None]"},
		{"{{ salt.jinja.load_map('app/map.jinja', 'unset') }}", "error: unset"},
		{"{{ salt.jinja.import_yaml('gone.yaml') }}", "error: gone.yaml"},
		{"{{ salt.jinja.load_map('loop.jinja', 'x') }}", "error: render itself"},
	})
}
