package jinja_test

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/jinja"
	"brine/internal/jinja/syntax"
	"brine/internal/value"
)

var (
	siteStates = "{% from 'map' import site with context %}\n{% for name, app in site.apps.items() %}\n" + strings.Repeat(`{{ name }}-conf:
  file.managed:
    - name: /srv/{{ grains['id'] }}/{{ name }}/{{ loop.index0 % 20 }}.conf
    - context: {{ app }}
    - require:
      - file: {{ name }}-dir
`, 5) + "{% endfor %}\n"
	siteFile = `{% from 'map' import site with context -%}
host = {{ grains['id'] }}
{% for key, value in site.apps.app1 | dictsort -%}
{{ key }} = {{ value }}
{% endfor -%}
`
)

func benchmarkSite(b *testing.B, main string, origins bool) {
	apps := value.NewMap(0)
	for i := range 100 {
		apps.Set(fmt.Sprint("app", i), value.MapOf("port", 8000+i, "owner", "web1", "workers", i%7))
	}
	in := jinja.Input{Template: template("main", main), Loader: files{"map": "{% set site = {'apps': apps} %}"}, Origins: origins}
	in.Vars = value.MapOf("apps", apps, "grains", value.MapOf("id", "web1"))
	env, err := jinja.New(jinja.Options{})
	b.ReportAllocs()
	for err == nil && b.Loop() {
		_, err = env.Render(b.Context(), in)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func Benchmark500States(b *testing.B)    { benchmarkSite(b, siteStates, true) }
func BenchmarkFileTemplate(b *testing.B) { benchmarkSite(b, siteFile, false) }

func BenchmarkParse(b *testing.B) {
	b.SetBytes(int64(len(siteStates)))
	for b.Loop() {
		if _, err := syntax.Parse(siteStates, syntax.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
