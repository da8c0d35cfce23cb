package sys

import (
	"cmp"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/program"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// FunctionManual returns the help text of an execution function.
func FunctionManual(s *function.Signature) string {
	return manual(s, strings.TrimSpace(program.Command("ctl")+" '*' "+s.Name+" "+s.Example))
}

// StateManual returns the help text of a state function.
func StateManual(s *function.Signature) string { return manual(s, s.Example) }

func manual(s *function.Signature, example string) string {
	if s.External {
		return s.Doc // as its author wrote it
	}
	sections := []string{strings.TrimSpace(s.Doc)}
	add := func(title, body string) {
		if body = strings.Trim(body, "\n"); body != "" {
			sections = append(sections, title+":\n    "+strings.ReplaceAll(body, "\n", "\n    "))
		}
	}
	var params strings.Builder
	for _, p := range s.Params() {
		fmt.Fprintf(&params, "%s (%s)\n    %s\n", strings.Join(append([]string{p.Name}, p.Aliases...), ", "), traits(p), p.Doc)
	}
	add("Arguments", params.String())
	add("Salt's arguments that Brine refuses", strings.Join(s.Lacks, ", "))
	add("Other names", strings.Join(s.Aliases, ", "))
	add("Example", example)
	return strings.Join(sections, "\n\n")
}

func traits(p function.Param) string {
	switch {
	case p.Keywords:
		return "all other keywords"
	case p.Variadic:
		return "all other positional arguments"
	case p.Required:
		return p.TypeName() + ", required"
	case p.Default != "":
		return p.TypeName() + ", default " + p.Default
	}
	return p.TypeName()
}

// argspec has the shape of Python's: the defaults belong to the last arguments, and what is absent is None.
func argspec(s *function.Signature) value.Value {
	spec := value.MapOf("args", nil, "defaults", nil, "varargs", nil, "kwargs", nil)
	var args, defaults []value.Value
	for _, p := range s.Params() {
		switch {
		case p.Keywords:
			spec.Set("kwargs", value.Bool(true))
		case p.Variadic:
			spec.Set("varargs", value.Bool(true))
		default:
			if args = append(args, value.String(p.Name)); !p.Required || len(defaults) > 0 {
				defaults = append(defaults, defaultOf(p))
			}
		}
	}
	if args != nil {
		spec.Set("args", value.NewList(args...))
	}
	if defaults != nil {
		spec.Set("defaults", value.NewList(defaults...))
	}
	return spec
}

func defaultOf(p function.Param) value.Value {
	text := p.Default
	if p.TypeName() == "bool" {
		text = cmp.Or(text, "False")
	}
	if text == "" || text == "''" || !p.TakesText() {
		if v, err := yaml.Load(source.Text{Content: text}); err == nil && value.Hashable(v) {
			return v
		}
	}
	return value.String(text)
}

// RunnerManual returns the help of a function that runs on the master.
func RunnerManual(s *function.Signature) string {
	return manual(s, strings.TrimSpace(program.Command("salt-run")+" "+s.Name+" "+s.Example))
}
