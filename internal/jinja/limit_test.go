package jinja_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/source"
	"brine/internal/value"
)

func TestRunawayTemplatesAreRefused(t *testing.T) {
	repeated := func(start, next, end string) string {
		return "{% set ns = namespace(v=" + start + ") %}{% for i in range(10**5) %}{% set ns.v = " + next + " %}{% endfor %}" + end
	}
	for _, c := range [][2]string{
		{"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "f -> f"},
		{"{% include 'self' %}", "self -> self"},
		{"{% extends 'child' %}", "child -> child"},
		{"{% block a %}{{ self.a() }}{% endblock %}", "block a -> block a"},
		{"{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "loop -> loop"},
		{"{% for i in range(10**12) %}{% endfor %}", "items"},
		{"{% for i in range(10**6) %}{% for j in range(10**6) %}{% endfor %}{% endfor %}", "steps"},
		{"{% for i in range(10**6) %}{{ 'x' * 1000 }}{% endfor %}", "output is longer"},
		{"{% set l = [] %}{% for i in range(999) %}{% do l.append('x' * 10**7) %}{% endfor %}", "holds more"},
		{"{{ 'x' * 10**11 }}", "text would be longer"},
		{"{{ [1] * 10**30 }}", "items"},
		{"{{ 9 ** (9 ** 99) }}", "bits"},
		{"{{ '%999999999999d' % 1 }}", "text would be longer"},
		{"{{ '{:>{}}'.format(1, 10**10) }}", "text would be longer"},
		{"{{ 'a' | center(10**10) }}", "text would be longer"},
		{"{{ ('a' * 10**6).replace('a', 'b' * 10**6) }}", "text would be longer"},
		{"{{ ['a' * 10**6] * 10**6 }}", "text would be longer"},
		{"{{ [1] | batch(10**10, 0) | list }}", "items"},
		{"{% set l = [] %}{% do l.append(l) %}{{ l }}", "contains itself"},
		{repeated("'x'", "ns.v ~ ns.v", ""), "text would be longer"},
		{repeated("[1]", "ns.v + ns.v", ""), "items"},
		{repeated("2", "ns.v * ns.v", ""), "bits"},
		{repeated("[]", "[ns.v, ns.v]", "{{ ns.v }}"), "nested"},
		{repeated("[1]", "ns.v | select", "{{ ns.v | list }}"), "nested"},
		{"{{ " + strings.Repeat("(", 1e5) + " }}", "nested"},
		{"{{ " + strings.Repeat("not ", 1e5) + " }}", "nested"},
		{"{{ " + strings.Repeat("1+", 1e5) + "1 }}", "nested"},
		{strings.Repeat("{% if 1 %}", 1e5), "nested"},
	} {
		in := jinja.Input{Template: template("main", c[0]), Loader: files{"self": "{% include 'self' %}", "child": "{% extends 'child' %}"}}
		if _, err := render(t, jinja.Options{}, in); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200s\n got %v\nwant an error with %q", c[0], err, c[1])
		}
	}
}

func TestLargeWorkIsAllowed(t *testing.T) {
	const main = `{% set ns = namespace(list=[], text='') %}{% for i in range(10000) -%}
		{% if 'name' ~ i not in ns.list %}{% set ns.list = ns.list + ['name' ~ i] %}{% endif -%}
		{% set ns.text = ns.text ~ 'line ' ~ i %}{% endfor %}{{ ns.list | length }} {{ ns.text | length }}`
	if text, err := render(t, jinja.Options{}, jinja.Input{Template: template("main", main)}); err != nil || text.Content != "10000 88890" {
		t.Errorf("got %q, %v", text.Content, err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	env, err := jinja.New(jinja.Options{Functions: []jinja.Function{{Name: "cancel", Run: func(*jinja.Call, function.Args) (value.Value, error) {
		cancel()
		return nil, nil
	}}}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = env.Render(ctx, jinja.Input{Template: template("main", "{{ cancel() }}{% for i in range(9999) %}{% endfor %}")})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzRender(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.template, false)
	}
	library := readFiles(f, "testdata/lib/*")
	f.Fuzz(func(t *testing.T, main string, lenient bool) {
		env, err := jinja.New(jinja.Options{AllowUndefined: lenient})
		if err != nil {
			t.Fatal(err)
		}
		// The deadline only keeps the search brisk.
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		text, err := env.Render(ctx, jinja.Input{Template: template("main", main), Loader: library, Origins: true})
		if err == nil {
			if lines := strings.Count(text.Content, "\n") + 1; len(text.Origins) != lines {
				t.Errorf("%d lines have %d origins", lines, len(text.Origins))
			}
		} else if fault, ok := errors.AsType[*source.Error](err); !ok || strings.Contains(fault.Err.Error(), "fault in Brine") {
			t.Error(err)
		}
	})
}
