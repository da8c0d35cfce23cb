package jinja_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/jinja"
	"brine/internal/source"
)

// files is a loader of templates by name.
type files map[string]string

func (f files) Load(name, _ string) (jinja.Template, error) {
	content, ok := f[name]
	if !ok {
		return jinja.Template{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return template(name, content), nil
}

func template(file, content string) jinja.Template {
	return jinja.Template{Text: source.Text{File: file, Content: content}}
}

func render(t testing.TB, options jinja.Options, in jinja.Input) (source.Text, error) {
	t.Helper()
	env, err := jinja.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return env.Render(context.Background(), in)
}

func readFiles(t testing.TB, pattern string) files {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	all := files{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(path)] = string(content)
	}
	return all
}

// example is two lines of testdata/*.txt: a template, then "= OUTPUT" as
// Jinja2 3.1 gives it or "! PART OF THE ERROR". A ⏎ stands for a line end.
type example struct{ place, template, want string }

func examples(t testing.TB) (all []example) {
	for file, content := range readFiles(t, "testdata/*.txt") {
		lines := strings.Split(content, "\n")
		for i := 0; i < len(lines); i++ {
			if lines[i] != "" && !strings.HasPrefix(lines[i], "# ") {
				all = append(all, example{fmt.Sprint(file, ":", i+1), strings.ReplaceAll(lines[i], "⏎", "\n"), lines[i+1]})
				i++
			}
		}
	}
	return all
}

func TestLanguage(t *testing.T) {
	library := readFiles(t, "testdata/lib/*")
	for _, e := range examples(t) {
		// Examples run side by side, as they share the cache and the library's trees.
		t.Run(e.place, func(t *testing.T) {
			t.Parallel()
			text, err := render(t, jinja.Options{}, jinja.Input{Template: template("t", e.template), Loader: library, Origins: true})
			if message, fails := strings.CutPrefix(e.want, "! "); fails {
				if err == nil || !strings.Contains(err.Error(), message) {
					t.Errorf("%s\n got %q, %v\nwant the error %s", e.template, text.Content, err, message)
				}
			} else if got := strings.TrimRight("= "+strings.ReplaceAll(text.Content, "\n", "⏎"), " "); err != nil || got != e.want {
				t.Errorf("%s\n got %s (%v)\nwant %s", e.template, got, err, e.want)
			}
		})
	}
}

func TestOptions(t *testing.T) {
	const blocks = "  {% if true %}\n  a\n  {# note #}\n  {%+ endif +%}\nb\n"
	syntax := func(s jinja.Syntax) jinja.Options { return jinja.Options{Syntax: s} }
	for _, c := range []struct {
		options        jinja.Options
		template, want string
	}{
		{jinja.Options{}, blocks, "  \n  a\n  \n  \nb"},
		{syntax(jinja.Syntax{TrimBlocks: true}), blocks, "    a\n    \nb"},
		{syntax(jinja.Syntax{TrimBlocks: true, LstripBlocks: true}), blocks, "  a\n  \nb"},
		{syntax(jinja.Syntax{KeepTrailingNewline: true}), "a\r\nb\r", "a\nb\n"},
		{syntax(jinja.Syntax{NewlineSequence: "\r\n"}), "a\n{{ 'b\nc' }}", "a\r\nb\r\nc"},
		{syntax(jinja.Syntax{LineStatementPrefix: "%", LineCommentPrefix: "##"}), " % for x in [1,\n2]:\n{{ x }} % ## note\n% endfor", "1 %\n2 %\n"},
		{
			syntax(jinja.Syntax{BlockStart: "<%", BlockEnd: "%>", VariableStart: "<%=", VariableEnd: "%>", CommentStart: "<!--", CommentEnd: "-->"}),
			"<% if true -%> <%= 1 %><!-- note -->{{ 2 }}<% endif %>", "1{{ 2 }}",
		},
		{jinja.Options{}, "\ufeffa\xff{{ 'b\xff'[1] | upper }}", "\ufeffa\xff\xff"},
		{jinja.Options{Autoescape: true}, "<{{ '<' }}", "<&lt;"},
		{jinja.Options{AllowUndefined: true}, "[{{ x }}{{ x | length }}{{ 1 if x }}{{ x == 1 }}{% for i in x %}!{% endfor %}]", "[0False]"},
	} {
		if text, err := render(t, c.options, jinja.Input{Template: template("t", c.template)}); err != nil || text.Content != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.template, text.Content, err, c.want)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, s := range []jinja.Syntax{{BlockStart: "{{"}, {NewlineSequence: "x"}} {
		if _, err := jinja.New(jinja.Options{Syntax: s}); err == nil {
			t.Errorf("%+v is accepted", s)
		}
	}
}
