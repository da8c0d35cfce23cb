package yaml

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"brine/internal/source"
	"brine/internal/value"
)

func load(content string) (value.Value, error) {
	return Load(source.Text{File: "f.sls", Content: content})
}

var documents = []struct{ name, text, want string }{
	{"empty", "# nothing\n", "None"},
	{"booleans", "[yes, Off, TRUE, y, tRue, 'no']", "[True, False, True, 'y', 'tRue', 'no']"},
	{"nulls", "{a: , b: ~, c: NULL, d: None}", "{'a': None, 'b': None, 'c': None, 'd': 'None'}"},
	{"file modes", "[0644, 00, 08, -010]", "[644, 0, '08', -8]"},
	{"integers", "[1_000, +7, 0x1F, -0b101, 0o17, 18446744073709551616]", "[1000, 7, 31, -5, '0o17', 18446744073709551616]"},
	{"floats", "[1., .5, 1.0e+3, 1e3, -.inf, .NaN, 1.2.3]", "[1.0, 0.5, 1000.0, '1e3', -inf, nan, '1.2.3']"},
	{"base sixty", "- 22:22\n- 1:30.5\n- 80:80", "[1342, 90.5, '80:80']"},
	{"dates", "2020-01-02 03:04:05", "'2020-01-02 03:04:05'"},
	{"tags", "[!!str 1, !!int '2', !!float 3, !!bool 'on', !!binary aGk=, ! '4']", "['1', 2, 3.0, True, b'hi', 4]"},
	{"collection tags", "[!!omap [b: 1, a: 2], !!pairs [a: 1], !!set {x}]", "[{'b': 1, 'a': 2}, [('a', 1)], ['x']]"},
	{"merge", "a: &a {x: 1, y: 2}\nb: {y: 3, <<: [*a, {z: 4}], '<<': 5}", "{'a': {'x': 1, 'y': 2}, 'b': {'z': 4, 'x': 1, 'y': 3, '<<': 5}}"},
	{"as Windows saves it", "\ufeffa: |\r\n  é\r\n  b\r\n", `{'a': 'é\nb\n'}`},
	{"directive", "%YAML 1.2\n---\na: 1", "{'a': 1}"},
	{"URL in brackets", "[http://h/p?q=1]", "['http://h/p?q=1']"},
	{"escaped slash", `["\/", "\\/", '\/', a\/b]`, `['/', '\\/', '\\/', 'a\\/b']`},
	{"wrapped output of the yaml filter", "a:\n  b:\n    - c: {x: 1,\n  y: 2}", "{'a': {'b': [{'c': {'x': 1, 'y': 2}}]}}"},
	{"dash in brackets", "[tar, -]", "['tar', '-']"},
	{"comment against a quote", `a: "x"# note`, "{'a': 'x'}"},
	{"block text that ends in spaces", "a: |\n  x\n    ", `{'a': 'x\n  '}`},
}

func TestLoad(t *testing.T) {
	for _, c := range documents {
		if v, err := load(c.text); err != nil || value.Repr(v) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, value.Repr(v), err, c.want)
		}
	}
}

func aliasBomb(leaf string, levels int) string {
	text := "l0: &l0 " + leaf + "\n"
	for i := range levels {
		text += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*l%d, ", i), 10))
	}
	return text
}

func TestLoadRefuses(t *testing.T) {
	nested := func(inner string) string { return strings.Repeat("[", 300) + inner + strings.Repeat("]", 300) }
	for _, c := range []struct {
		text   string
		line   int
		advice string
	}{
		{"a: 1\nb: 2\na: 3", 3, "conflicting ID 'a', first written at f.sls:1"},
		{"{1: a, true: b}", 1, "conflicting ID"},
		{"a:\n  <<: [{x: 1}, {x: 2}]", 2, "write the key here"},
		{"<<: 1", 1, "merges a mapping"},
		{"a:\n\tb: 1", 2, "indented with spaces"},
		{"a: 1\nb: echo x: y", 2, "quote a value"},
		{"a:\n    b: 1\n  c: 2", 3, "indented like its neighbours"},
		{"a: 1\nb: \"x\n\nc: 2\n", 2, "never closed"},
		{"a: 1\nb: [1,\n  2\n", 2, "close this bracket"},
		{"a: 1\nb\nc: 2", 2, "add the colon"},
		{`a: "C:\dir"`, 1, "single quotes"},
		{"a: *.conf", 1, "starts with *"},
		{"a: @b", 1, "starts with @"},
		{"a: {{ b }}", 1, "Jinja"},
		{"a: !custom b", 1, "tag !custom"},
		{"a: !!python/object/apply:os.system [id]", 1, "cannot have the tag"},
		{"a: 1\n---\nb: 2", 2, "second YAML document"},
		{"a: 1\nb: \x01", 2, "U+0001"},
		{"a: 1\nb: caf\xe9\n", 2, "UTF-8"},
		{"a: &a [*a]", 1, "inside the value"},
		{strings.Repeat("9", 5000), 1, "4300 digits"},
		{aliasBomb("x", 12), 7, "aliases repeat"},
		{aliasBomb(strings.Repeat("x", 1<<20), 3), 4, "aliases repeat"},
		{nested(nested("")), 1, "500 deep"},
		{"- &a " + nested("") + "\n- " + nested("*a"), 2, "500 deep"},
		{strings.Repeat("[", 1<<20), 1, "depth"},
	} {
		_, err := load(c.text)
		fault, ok := errors.AsType[*source.Error](err)
		if !ok || fault.Pos.Line != c.line || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%.40q: got %v; want line %d and %q", c.text, err, c.line, c.advice)
		}
	}
}

func TestAliasesShare(t *testing.T) {
	v, err := load("[&a [1], *a]")
	if items, _ := value.Items(v); err != nil || items[0] != items[1] {
		t.Errorf("got two lists, or %v", err)
	}
}

func TestPlacesAreTheAuthors(t *testing.T) {
	origins := []source.Pos{{File: "a.sls", Line: 7}, {File: "macro.jinja", Line: 2}, {File: "a.sls", Line: 9}}
	v, err := Load(source.Text{Content: "k:\n  - x\n  - y\n", Origins: origins})
	if err != nil {
		t.Fatal(err)
	}
	m := v.(*value.Map)
	list := m.At("k").(*value.List)
	for i, got := range []source.Pos{m.Pos(value.String("k")), list.Pos(0), list.Pos(1)} {
		if got != origins[i] {
			t.Errorf("got %s, want %s", got, origins[i])
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, c := range documents {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := load(text)
		if err != nil {
			if _, placed := errors.AsType[*source.Error](err); !placed || err.Error() == "" {
				t.Fatalf("%v has no place", err)
			}
			return
		}
		dumped, err := Dump(v, Style{})
		if err != nil {
			t.Fatal(err)
		}
		again, err := load(dumped)
		if redumped, _ := Dump(again, Style{}); err != nil || redumped != dumped {
			t.Fatalf("%q reads back as %q, %v", dumped, redumped, err)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, states := range []int{500, 50_000} {
		var sls strings.Builder
		for i := range states {
			fmt.Fprintf(&sls, "/etc/app/%d.conf:\n  file.managed:\n    - contents: port = 80\n    - mode: 644\n    - user: root\n", i)
		}
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			b.SetBytes(int64(sls.Len()))
			for b.Loop() {
				if _, err := load(sls.String()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
