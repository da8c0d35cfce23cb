package jinja_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
)

func loadJSON(c *jinja.Call, v value.Value, _ function.Args) (value.Value, error) {
	text, err := c.Text(v)
	if err != nil {
		return nil, err
	}
	return json.Load(text)
}

var dataTags = jinja.Options{Syntax: jinja.Syntax{DataTags: true}, Filters: []jinja.Filter{{Name: "load_json", Run: loadJSON}}}

func TestErrorsNameTheirPlace(t *testing.T) {
	library := files{
		"macros":   "\n{% macro m(d) %}\n  {{ d.prot }}\n{% endmacro %}",
		"map":      "{% from 'macros' import m %}\n\n{{ m({'port': 1}) }}",
		"broken":   "é\n\té {{ 1 + }}",
		"bad.json": "[{% for i in range(9) %}\n1,{% endfor %}\n?]",
		"parent":   "\n{% block b %}{% endblock %}",
		"a":        "{% include 'b' %}",
		"b":        "{% import 'a' as a %}",
	}
	for main, want := range map[string]string{
		"\n{% import 'map' as map %}": "macros:3: 'dict object' has no attribute 'prot'; did you mean port?\n" +
			"      {{ d.prot }}\n           ^\n  from map:3\n  from main:2",
		"{% include 'broken' %}": "broken:2: Jinja syntax error: expected an expression, but found the end of the tag\n" +
			"     é {{ 1 + }}\n              ^\n  from main:1",
		"a\r\n{{ 1 | uper }}":                   "main:2: No filter named 'uper'; did you mean upper?\n    {{ 1 | uper }}\n           ^",
		"\n\n{% if x %}\n\n":                    "main:3: Jinja syntax error: this if has no endif",
		"{% include 'none' %}":                  "main:1: none: file does not exist",
		"{% set d = {'a': 1,\n'b': 1 + 'x'} %}": "main:2: unsupported operand types for +: int and str",
		"{% extends 'parent' %}\n\n{% block b %}{{ x }}{% endblock %}": "main:3: Jinja variable 'x' is undefined",
		"{% import_json 'bad.json' as x %}":                            "bad.json:3: ",
		"{% import 'bad.json' as x %}{{ x | load_json }}":              "bad.json:3: ",
		"{% load_json as x %}[{{ '1,\\n' * 9 }}\n?]{% endload %}":      "main:2: ",
		"\n\n{{ '[\\n?' | load_json }}":                                "main:3: ",
		"{% include 'a' %}":                                            "a:1: endless recursion: calls, imports and includes are nested more than 500 deep: a -> b -> a",
	} {
		_, err := render(t, dataTags, jinja.Input{Template: template("main", main), Loader: library})
		fault, ok := errors.AsType[*source.Error](err)
		if !ok || !strings.HasPrefix(strings.Replace(fault.Error(), "b:1:", "a:1:", 1), want) {
			t.Errorf("%q\n got %v\nwant %s", main, err, want)
		}
	}
}

func TestOrigins(t *testing.T) {
	library := files{"part": "part:1\npart:2", "lib": "{% macro m() %}\nlib:2\nlib:3\n{% endmacro %}"}
	const main = `main:1{% from 'lib' import m %}
{% for i in range(3) -%}
main:3
{% endfor %}{# a
comment #}main:5
{% include 'part' %}
  {% include 'part' without context %}
{{ m() | indent(2) }}
{{ m() | trim }}
{{ 'main:10\nmain:10' }}
{% filter indent %}
main:12
{% endfilter %}
{% raw %}main:14
main:15{% endraw %}`
	text, err := render(t, jinja.Options{}, jinja.Input{Template: template("main", main), Loader: library, Origins: true})
	if err != nil {
		t.Fatal(err)
	}
	// Each line of the output spells the place where it was written.
	for i, line := range strings.Split(text.Content, "\n") {
		if line = strings.TrimSpace(line); line != "" && line != text.Pos(i+1).String() {
			t.Errorf("%s is traced to %s", line, text.Pos(i+1))
		}
	}
}

func TestDataTags(t *testing.T) {
	library := files{
		"data.json": `{"owner": "{{ owner | default('nobody') }}"}`,
		"map":       "{% import_json 'data.json' as settings %}",
	}
	const main = `{% set owner = 'ann' %}{% from 'map' import settings %}{% do settings.clear() -%}
		{% import_json 'data.json' as plain %}{% import_json 'data.json' as shared with context -%}
		{% profile as 'label' %}{% load_json as a, b %}[1, "{{ owner }}"]{% endload %}{% endprofile -%}
		{{ settings }} {{ plain.owner }} {{ shared.owner }} {{ a }} {{ b }}`
	in := jinja.Input{Template: template("main", main), Loader: library}
	if text, err := render(t, dataTags, in); err != nil || text.Content != "{} nobody ann 1 ann" {
		t.Errorf("got %q, %v", text.Content, err)
	}
	if _, err := render(t, jinja.Options{}, in); !strings.Contains(fmt.Sprint(err), "unknown tag import_json") {
		t.Errorf("without the option: %v", err)
	}
}
