package syntax_test

import (
	"errors"
	"strings"
	"testing"

	"brine/internal/jinja/syntax"
)

// FuzzParse checks that any text gives a tree, or an error with a place inside the text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a {{- b.c[1:2]|d(e, *f, g=1.5e3) is not h 'i\\x41' if j else {0x1: (k,)} -}}\r\n{# l #}",
		"{% for a, (b, c) in d if e recursive %}{% break %}{% else %}{% raw %}{{{% endraw %}{% endfor %}",
		"{% macro m(a, b=1) %}{% call(x) caller() %}{% set y.z | f %}{% endset %}{% endcall %}{% endmacro %}",
		"{% extends a %}{% block b scoped %}{% from c import d as e with context %}{% include f ignore missing %}{% endblock b %}",
		"% with a = 1\n{% load_yaml as b %}{% import_text c as d %}{% endload %} ## e\n% endwith",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, src string, custom bool) {
		options := syntax.Options{DataTags: true}
		if custom {
			options.TrimBlocks, options.LstripBlocks, options.LineStatementPrefix, options.LineCommentPrefix = true, true, "%", "##"
		}
		tree, err := syntax.Parse(src, options)
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			lines := 1 + strings.Count(src, "\n") + strings.Count(src, "\r")
			if fault.Line < 1 || fault.Line > lines || fault.Column < 1 || fault.Column > len(src)+1 {
				t.Errorf("%v is placed at %d:%d", fault, fault.Line, fault.Column)
			}
		} else if tree == nil {
			t.Errorf("no tree: %v", err)
		}
	})
}
