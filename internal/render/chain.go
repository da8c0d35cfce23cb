package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
)

// An engine turns text into text, and a parser turns it into data.
type (
	engine func(*scope) (source.Text, error)
	parser func(source.Text) (value.Value, error)
)

// A chain is any number of engines, then a parser or none, and then maybe gpg.
type chain struct {
	engines  []engine
	parse    parser
	python   bool // py gives data, in place of a parser
	decrypts bool
}

var rendererNames = []string{"jinja", "pongo2", "py", "yaml", "json", "text", "gpg"}

func engineNamed(name string) engine {
	switch name {
	case "jinja":
		return (*scope).jinja
	case "pongo2":
		return (*scope).pongo2
	case "py":
		return (*scope).pythonText
	}
	return nil
}

func parserNamed(name string) parser {
	switch name {
	case "yaml":
		return parseYAML
	case "json":
		return parseJSON
	case "text":
		return func(text source.Text) (value.Value, error) { return value.String(withoutShebang(text.Content)), nil }
	}
	return nil
}

// shebang returns the chain that the first line names. A path, as in #!/bin/sh, names none.
func shebang(content string) (string, bool) {
	line, _, _ := strings.Cut(content, "\n")
	spec, found := strings.CutPrefix(line, "#!")
	return strings.TrimSpace(spec), found && !strings.HasPrefix(spec, "/")
}

func withoutShebang(content string) string {
	if _, found := shebang(content); found {
		_, content, _ = strings.Cut(content, "\n")
	}
	return content
}

func (r *Renderer) chain(text source.Text, defaultChain string) (chain, error) {
	spec, found := shebang(text.Content)
	if !found {
		c, err := r.parseChain(slices.DeleteFunc(chainParts(defaultChain), r.rulesOut))
		if err != nil {
			return c, source.Errorf(source.Pos{File: text.File}, "the default renderer '%s': %w", defaultChain, err)
		}
		return c, nil
	}
	c, err := r.parseChain(chainParts(spec))
	if err != nil {
		return c, text.ErrorAt(1, 0, err)
	}
	return c, nil
}

// ChainOf returns the renderers that a file's #! line names, or else those of the default chain.
func ChainOf(content, defaultChain string) []string {
	if spec, found := shebang(content); found {
		return chainParts(spec)
	}
	return chainParts(defaultChain)
}

func chainParts(spec string) []string {
	if format, found := strings.CutSuffix(spec, "_jinja"); found {
		spec = "jinja|" + format // the older spelling, as in yaml_jinja
	}
	parts := strings.Split(spec, "|")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

func (r *Renderer) parseChain(parts []string) (c chain, err error) {
	for i, part := range parts {
		name, option, _ := strings.Cut(part, " ")
		run, parse := engineNamed(name), parserNamed(name)
		switch {
		case r.rulesOut(name):
			return c, fmt.Errorf("the file needs the renderer %s, which renderer_whitelist or renderer_blacklist rules out", name)
		case part == "gpg":
			c.decrypts = true
		case run == nil && parse == nil:
			return c, fmt.Errorf("the renderer '%s' is not available: Brine has %s%s",
				name, strings.Join(rendererNames, ", "), spell.Hint(name, rendererNames))
		case option != "":
			return c, fmt.Errorf("the renderer %s takes no option, and got '%s'", name, option)
		case c.decrypts:
			return c, fmt.Errorf("gpg comes last, so that no secret is read as %s; change their order", name)
		case c.parse != nil:
			return c, fmt.Errorf("the renderer %s needs text, and the one before it gives data; change their order", name)
		case name == "py" && (i == len(parts)-1 || parts[i+1] == "gpg"):
			c.python = true
		case run != nil:
			c.engines = append(c.engines, run)
		default:
			c.parse = parse
		}
	}
	if len(parts) == 0 {
		return c, errors.New("renderer_whitelist and renderer_blacklist allow none of these renderers")
	}
	return c, nil
}

func (r *Renderer) rulesOut(name string) bool {
	allowed := r.Config.Texts("renderer_whitelist")
	return len(allowed) > 0 && !slices.Contains(allowed, name) || slices.Contains(r.Config.Texts("renderer_blacklist"), name)
}

func (r *Renderer) runChain(c chain, t Template) (_ value.Value, err error) {
	hadCRLF := strings.Contains(t.Content, "\r\n")
	for _, run := range c.engines {
		if t.Text, err = run(&scope{Renderer: r, Template: t, inChain: true}); err != nil {
			return nil, err
		}
	}
	if c.python {
		return (&scope{Renderer: r, Template: t, inChain: true}).python()
	}
	if c.parse != nil {
		return c.parse(t.Text)
	}
	if hadCRLF && !strings.Contains(t.Content, "\r\n") {
		t.Content = strings.ReplaceAll(t.Content, "\n", "\r\n")
	}
	return value.String(t.Content), nil
}
