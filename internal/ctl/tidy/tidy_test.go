package tidy

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/config"
	"brine/internal/jinja"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

func formatter(t testing.TB, settings ...any) *Formatter {
	t.Helper()
	f, err := New(config.New(config.Minion, value.MapOf(settings...)))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFormat(t *testing.T) {
	const same = "="
	for _, c := range []struct{ name, file, in, want string }{
		{"delimiters", "a.sls", "{%set x=1%}{{x}}{{-  x  -}}{%-if x-%}{%endif+%}\n", "{% set x=1 %}{{ x }}{{- x -}}{%- if x -%}{% endif +%}\n"},
		{"indented tags", "a.sls", "{%-   if x %}\n{%-   endif %}\n", same},
		{"braces of a map", "a.sls", "{{{'a':{}}}}\n", "{{ {'a':{}} }}\n"},
		{"strings and comments", "a.sls", "{#x#}{{ '{{x}}' }}\n", same},
		{"a tag of several lines", "a.sls", "{%  \n  set x = [\n]  \n%}\n", "{%\n  set x = [\n]\n%}\n"},
		{"line ends", "a.sls", "# note \na:  \n \n  b: c\t\n\n\n", "# note\na:\n\n  b: c\n"},
		{"no last line end", "a.sls", "a: b", "a: b\n"},
		{"CRLF and BOM", "a.sls", "\ufeffa: \r\nb: {{ü}}\r\nc: d \nd: e", "\ufeffa:\r\nb: {{ ü }}\r\nc: d\nd: e\r\n"},
		{"block scalar", "a.sls", "a: |  \n  b  \n    \nc: d \n", "a: |\n  b  \n    \nc: d\n"},
		{"block scalar at the end", "a.sls", "a: |+\n  b\n\n", same},
		{"block scalar without a line end", "a.sls", "a: |\n  b", same},
		{"header on its own line", "a.sls", "a:\n  |\n  b \n  c \n", same},
		{"block scalar on one branch", "a.sls", "{% if x %}\na: |\n{% else %}\na:\n{% endif %}\n  b \n", same},
		{"block scalar from the last round", "a.sls", "{% for x in y %}\n  b \nk{{ x }}: |\n{% endfor %}\n", same},
		{"printed block scalar", "a.sls", "a: {{ x }} \n  b \nc: d \n", "a: {{ x }} \n  b \nc: d\n"},
		{"escaped space", "a.sls", "a: \"b\\ \n  c\"\n", same},
		{"raw", "a.sls", "{%raw%}\na: {{x}} \n{%endraw%}\n", same},
		{"captured text", "a.sls", "{% set x %}a \n{% endset %}{% macro m() %}b \n{% endmacro %}\n", same},
		{"stripped space", "a.sls", "a: |\n  b  \n{%- if x -%} \n{% endif %}", "a: |\n  b\n{%- if x -%}\n{% endif %}"},
		{"a template's text", "a.jinja", "a {{x}} \nb \n\n", "a {{ x }} \nb \n\n"},
		{"no Jinja", "a.sls", "#!yaml\na: '{{x}}' \n", "#!yaml\na: '{{x}}'\n"},
		{"Python", "a.sls", "#!py\nx = '''{{x}} \n'''", same},
	} {
		if c.want == same {
			c.want = c.in
		}
		if got, err := formatter(t).Format(source.Text{File: c.file, Content: c.in}); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestFormatFollowsSettings(t *testing.T) {
	f := formatter(t, "jinja_sls_env", value.MapOf("trim_blocks", true, "variable_start_string", "<<", "variable_end_string", ">>"))
	got, err := f.Format(source.Text{File: "a.sls", Content: "{%if x%} \na: '{{x}}<<x>>'\n{%endif%}\n"})
	if want := "{% if x %} \na: '{{x}}<< x >>'\n{% endif %}\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// compiled returns what an SLS gives, as its renderer would load it.
func compiled(t testing.TB, f *Formatter, content string, x bool) (string, bool) {
	env, err := jinja.New(jinja.Options{Syntax: f.sls})
	if err != nil {
		t.Fatal(err)
	}
	content = strings.TrimPrefix(content, byteOrderMark)
	template := jinja.Template{Text: source.Text{Content: content}, Vars: value.MapOf("x", x)}
	text, err := env.Render(t.Context(), jinja.Input{Template: template})
	if err != nil {
		return "", false
	}
	if strings.HasSuffix(content, "\n") {
		text.Content += "\n"
	}
	data, err := yaml.Load(text)
	return value.Repr(data), err == nil
}

func checkSafe(t testing.TB, fatalf func(string, ...any), f *Formatter, content string) {
	tidy, err := f.Format(source.Text{File: "a.sls", Content: content})
	if err != nil || strings.Contains(content, "#!") || strings.Contains(content, "random") || strings.Contains(content, "lipsum") {
		return
	}
	if again, err := f.Format(source.Text{File: "a.sls", Content: tidy}); again != tidy || err != nil {
		fatalf("%q became %q, and then %q, %v", content, tidy, again, err)
	}
	if words := func(s string) string { return strings.Join(strings.Fields(s), "") }; words(content) != words(tidy) {
		fatalf("%q became %q, which differs in more than space", content, tidy)
	}
	for _, x := range []bool{false, true} {
		if before, ok := compiled(t, f, content, x); ok {
			if after, _ := compiled(t, f, tidy, x); after != before {
				fatalf("%q gives %s, and %q gives %s", content, before, tidy, after)
			}
		}
	}
}

func drawLines(t *rapid.T, depth int) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	end := func() string { return pick("", "", " ", "    ", "\t") + pick("\n", "\n", "\r\n") }
	tag := func(body string) string {
		return pick("{%", "{% ", "{%- ", "  {% ") + body + pick("%}", " %}", "  %}", " -%}") + end()
	}
	var text strings.Builder
	for range rapid.IntRange(0, 4).Draw(t, "lines") {
		key := "k" + rapid.StringMatching("[a-z]{3}").Draw(t, "key")
		switch kind := rapid.IntRange(0, 5+4*min(depth, 1)).Draw(t, "kind"); kind {
		case 6:
			text.WriteString(tag("if x") + drawLines(t, depth-1) + tag("else") + drawLines(t, depth-1) + tag("endif"))
		case 7:
			text.WriteString(tag("for i in [1, 2]") + drawLines(t, depth-1) + pick("", "{%if x%}{%continue%}{%endif%}") + drawLines(t, depth-1) + tag("endfor"))
		case 8:
			text.WriteString(tag("set v") + drawLines(t, 0) + tag("endset") + key + ": {{v|tojson}}" + end())
		case 9:
			text.WriteString(tag("raw") + drawLines(t, 0) + tag("endraw"))
		case 0, 1, 2:
			text.WriteString(key + "{{i|default('')}}: " + pick("", "|", ">-", "|+ # c", "v", "{{x}}", `{{'|\n  p'}}`, "\n  |", "\"q\\ \n  r\"", "\n  - |") + end())
		case 3:
			text.WriteString(key + ": " + pick("", "|", "v") + end())
		default:
			text.WriteString(pick("  ", "    ") + pick("", "text", "# note", "{{- x}}", "- item", key+": |") + end())
		}
	}
	return text.String()
}

func TestFormatKeepsWhatAFileCompilesTo(t *testing.T) {
	formatters := []*Formatter{formatter(t), formatter(t, "jinja_trim_blocks", true, "jinja_lstrip_blocks", true)}
	rapid.Check(t, func(r *rapid.T) {
		for range 20 {
			content := drawLines(r, 2)
			if rapid.Bool().Draw(r, "cut") {
				content = strings.TrimRight(content, "\r\n")
			}
			checkSafe(t, r.Fatalf, rapid.SampledFrom(formatters).Draw(r, "settings"), content)
		}
	})
}

func FuzzFormat(f *testing.F) {
	for _, seed := range []string{"a: |  \n  b {{x}} \nc: d ", "{%if x-%} \r\na: \n{%-else%}\n- >\n{%endif%}\n  b \n", "{%raw%} \n{%endraw%}a: 'b \n c' \n\n"} {
		f.Add(seed)
	}
	plain := formatter(f)
	f.Fuzz(func(t *testing.T, content string) { checkSafe(t, t.Fatalf, plain, content) })
}
