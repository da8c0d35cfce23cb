package render_test

import (
	"errors"
	"strings"
	"testing"

	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func renderSLS(h *modules.Host, content string) (value.Value, error) {
	t := template("app/conf/init.sls", content)
	t.SLS = "app.conf"
	return h.Renderer().Data(t)
}

func expectData(t *testing.T, h *modules.Host, content, want string) {
	t.Helper()
	if got, err := renderSLS(h, content); err != nil || value.Repr(got) != want {
		t.Errorf("%q\n got %s (%v)\nwant %s", content, value.Repr(got), err, want)
	}
}

func TestChains(t *testing.T) {
	h := newHost(t, moduletest.Setup{})
	for content, want := range map[string]string{
		"a: {{ 1 + 1 }}":                         "{'a': 2}",
		" \n":                                    "{}",
		"{# nothing #}":                          "{}",
		"#!/bin/sh\na: {{ 1 }}":                  "{'a': 1}",
		"\ufeff#!yaml\r\na: '{{ 1 }}'\r\n":       "{'a': '{{ 1 }}'}",
		"#! jinja | json\n{\"a\": {{ 1 }}}":      "{'a': 1}",
		"#!json\n":                               "{}",
		"#!yaml_jinja\na: {{ 1 }}":               "{'a': 1}",
		"#!jinja|text\n{{ 1 }}: a\n":             `'1: a\n'`,
		"#!jinja\r\n{{ 1 }}\r\n":                 `'#!jinja\r\n1\r\n'`,
		"#!jinja|jinja|yaml\na: {{ '{{ 2 }}' }}": "{'a': 2}",
		"#!pongo2|yaml\na: {{ sls|upper }}":      "{'a': 'APP.CONF'}",
	} {
		expectData(t, h, content, want)
	}
}

func TestBadFilesNameTheirPlace(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{
		"bad.yaml":    "{% for i in range(9) %}\nk{{ i }}: 1\n{% endfor %}\nx: [\n",
		"latin.jinja": "\ncaf\xe9\n",
	}})
	for content, want := range map[string][]string{
		"#!jinja|yml\n":                       {"init.sls:1", "'yml' is not available", "did you mean yaml"},
		"#!mako|yaml\n":                       {"'mako' is not available"},
		"#!yaml|jinja\n":                      {"change their order"},
		"#!jinja -x|yaml\n":                   {"takes no option"},
		"#!json\n{\n\"a\" 1}":                 {"init.sls:3"},
		"a: 1\nb: caf\xe9\n":                  {"init.sls:2", "UTF-8"},
		"{% include 'latin.jinja' %}":         {"latin.jinja:2", "UTF-8"},
		"\n{% import_yaml 'bad.yaml' as b %}": {"bad.yaml:4", "init.sls:2"},
		"{% for i in range(9) %}\nk{{ i }}: 1\n{% endfor %}\nx:\n\ty\n": {"init.sls:5"},
		"{% include '../../../etc/passwd' %}":                           {"init.sls:1", "etc/passwd"},
	} {
		_, err := renderSLS(h, content)
		expectError(t, err, want...)
	}
}

func TestValuesKeepTheirAuthorsLine(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{"part.sls": "\n\nincluded: 1\n"}})
	data, err := renderSLS(h, "{% for i in range(5) %}\nk{{ i }}: 1\n{% endfor %}\n{% include 'part.sls' %}\nlast: 1\n")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]source.Pos{
		"k4": {File: "app/conf/init.sls", Line: 2}, "included": {File: "part.sls", Line: 3}, "last": {File: "app/conf/init.sls", Line: 5},
	} {
		if got := data.(*value.Map).Pos(value.String(key)); got != want {
			t.Errorf("%s is at %s, want %s", key, got, want)
		}
	}
}

func TestRendererSettings(t *testing.T) {
	with := func(pairs ...any) *modules.Host { return newHost(t, moduletest.Setup{Settings: value.MapOf(pairs...)}) }
	expectData(t, with("renderer", "jinja|json"), `{"a": {{ 1 }}}`, "{'a': 1}")
	expectData(t, with("renderer_blacklist", []string{"jinja"}), "a: '{{ 1 }}'", "{'a': '{{ 1 }}'}")
	_, err := renderSLS(with("renderer_whitelist", []string{"json"}), "a: 1")
	expectError(t, err, "allow none")
	_, err = renderSLS(with("renderer_blacklist", []string{"gpg"}), "#!yaml|gpg\na: 1")
	expectError(t, err, "needs the renderer gpg")

	expectText(t, with("allow_undefined", true), "[{{ missing }}]", "[]")
	expectText(t, with("jinja_trim_blocks", true, "jinja_lstrip_blocks", true), "  {% if 1 %}\na{% endif %}", "a")
	brackets := value.MapOf("variable_start_string", "<<", "VARIABLE_END_STRING", ">>")
	expectText(t, with("jinja_env", brackets), "<< 1 >> {{ 1 }}", "1 {{ 1 }}")
	expectData(t, with("jinja_env", brackets), "a: {{ 1 }}", "{'a': 1}")
	expectData(t, with("jinja_sls_env", brackets), "a: << 1 >>", "{'a': 1}")
	_, err = renderText(with("jinja_env", value.MapOf("trim_blocks", "perhaps")), "")
	expectError(t, err, "jinja_env", "trim_blocks")
}

func TestFileTemplatesKeepTheirBytes(t *testing.T) {
	h := newHost(t, moduletest.Setup{})
	for content, want := range map[string]string{
		"{{ 1 }}": "1", "{{ 1 -}}\n": "1\n", "\ufeff{{ 1 }}\r\n2\r\n": "\ufeff1\n2\n", "": "", "\x89PNG{{\r\n": "\x89PNG{{\r\n",
	} {
		expectText(t, h, content, want)
	}
	_, err := renderText(h, strings.Repeat("text\n", 500)+"\xe9")
	expectError(t, err, "app/conf:501", "UTF-8")
	_, err = h.Renderer().Text("mako", template("f", ""))
	expectError(t, err, "mako is not supported")
}

func TestContextVariables(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{"lib/where.jinja": "{% set dir = tpldir | default('none') %}"}})
	expectData(t, h, "{{ [sls, slspath, sls_path, slscolonpath, tpldot, tplfile, saltenv, opts.__cli, opts.grains.id] }}",
		"['app.conf', 'app/conf', 'app_conf', 'app:conf', 'app.conf', 'app/conf/init.sls', 'base', 'salt-minion', 'solo']")
	imports := "{% import 'lib/where.jinja' as a %}{% import 'lib/where.jinja' as b with context %}{{ [a.dir, b.dir] }}"
	expectData(t, h, imports, "['lib', 'app/conf']")
	expectText(t, h, imports, "['lib', 'none']")
}

func TestRelativeImportsStartAtTheirOwnFile(t *testing.T) {
	h := newHost(t, moduletest.Setup{Tree: map[string]string{
		"app/conf/x": "own", "lib/x": "lib", "lib/y": "lib only", "lib/a": "{% include './x' %}", "app/x": "up",
	}})
	expectData(t, h, "[{% include 'lib/a' %}, {% include './x' %}, {% include './y' %}, {% include '../x' %}]", "['lib', 'own', 'lib only', 'up']")
}

func TestPillarIsFetchedOnlyIfRead(t *testing.T) {
	h := newHost(t, moduletest.Setup{}).WithPillar(func() (*value.Map, error) { return nil, errors.New("pillar is broken") })
	expectText(t, h, "{{ grains.id }}{% if false %}{{ pillar }}{% endif %}", "solo")
	for _, content := range []string{"{{ pillar.x | default(1) }}", "{{ pillar is defined }}"} {
		_, err := renderText(h, content)
		expectError(t, err, "pillar is broken")
	}
}

func TestTheYAMLFilterKeepsTheOrderOfAnSLSFile(t *testing.T) {
	h := newHost(t, moduletest.Setup{})
	data, err := renderSLS(h, "m: {z: 1, a: 2}")
	if err != nil {
		t.Fatal(err)
	}
	file := template("f", "{{ m | yaml }} {{ m | json }}")
	file.Vars = data.(*value.Map).Copy()
	if got, err := h.Renderer().Text("jinja", file); got != `{z: 1, a: 2} {"a": 2, "z": 1}` {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestPongo2(t *testing.T) {
	h := newHost(t, moduletest.Setup{
		Pillar: value.MapOf("hosts", []string{"a", "<b>"}),
		Tree:   map[string]string{"app/part": "{{ grains.id }}", "self": `{% include "self" %}`, "bad": "\n{{ 1|nothing }}"},
	})
	run := func(content string) (string, error) {
		return h.Renderer().Text("pongo2", template("app/conf", content))
	}
	got, err := run(`{% for h in pillar.hosts %}{{ h }},{% endfor %} {% include "./part" %} {{ salt("slsutil.boolstr", pillar.hosts) }}` + "\n")
	if want := "a,<b>, solo true\n"; got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	for content, want := range map[string]string{
		`{% ssi "/etc/passwd" %}`:                "ssi",
		`{% include "/etc/passwd" %}`:            "not found",
		`{% include "../../../etc/passwd" %}`:    "outside the state tree",
		`{% include "self" %}`:                   "include itself",
		`{% macro f() %}{{ f() }}{% endmacro %}`: "macro",
		"{{ 1 % 0 }}":                            "app/conf",
		strings.Repeat("x", 257<<10):             "256 KiB",
		`{% include "bad" %}`:                    "bad:2",
		"\n\n" + `{{ salt("no.such") }}`:         "app/conf:3",
	} {
		_, err := run(content)
		expectError(t, err, want)
	}
}

func BenchmarkFileTemplate(b *testing.B) {
	h := newHost(b, moduletest.Setup{Tree: map[string]string{
		"app/defaults.yaml": "port: 80\nuser: www\nhosts: [a, b, c]\ntls: {enabled: false, cert: /etc/cert.pem}\n",
		"app/map.jinja":     "{% import_yaml 'app/defaults.yaml' as base %}{% set app = salt['slsutil.merge'](base, {'port': 81}) %}",
	}})
	for name, content := range map[string]string{
		"bare":      "id = {{ grains.id }}\n",
		"importing": "{% from 'app/map.jinja' import app with context %}port = {{ app.port }}\nhosts = {{ app.hosts | json }}\n",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := renderText(h, content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
