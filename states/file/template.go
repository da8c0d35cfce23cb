package file

import (
	"fmt"

	"brine/internal/spell"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/states"
	"brine/states/fileplan"
)

type templateArgs struct {
	Template  string     `arg:"template" doc:"The engine that renders the content: jinja, pongo2 or py."`
	Defaults  *value.Map `arg:"defaults" doc:"Variables for the template."`
	Context   *value.Map `arg:"context" doc:"Variables for the template, which win over defaults."`
	Variables *value.Map `arg:"kwargs,keywords" doc:"More variables for the template."`
}

func (a templateArgs) rendersTemplate() bool { return a.Template != "" && a.Template != "False" }

// warnOfUnusedVariables points out a misspelt argument, which without a template can be nothing else.
func (a templateArgs) warnOfUnusedVariables(c *states.Context) {
	if a.rendersTemplate() || a.Variables.Len() == 0 {
		return
	}
	var known []string
	if signature, err := c.States.Signature(c.Function); err == nil {
		known = signature.ParamNames()
	}
	for _, name := range a.Variables.Names() {
		c.Warn(fmt.Sprintf("%s has no argument %s%s", c.Function, name, spell.Hint(name, known)))
	}
}

// fill gives want the content of a source, rendered if it is a template.
func (a templateArgs) fill(c *states.Context, want *fileplan.File, owner fileplan.Owner, from *fetch.File) error {
	if !a.rendersTemplate() {
		want.Content = from
		return nil
	}
	text, err := from.Text()
	if err == nil {
		text, err = a.render(c, *want, owner, from, text)
	}
	want.Content = fileplan.Text(text)
	return err
}

func (a templateArgs) render(c *states.Context, want fileplan.File, owner fileplan.Owner, from *fetch.File, text string) (string, error) {
	vars := value.MapOf("name", want.Path, "source", orNone(from.URL), "user", orNone(owner.User), "group", orNone(owner.Group),
		"mode", orNone(string(want.Perms.Mode)), "attrs", c.Args.At("attrs"))
	for _, more := range []*value.Map{a.Variables, a.Defaults, a.Context} {
		vars.Update(more)
	}
	if a.Template == "py" {
		context := a.Defaults.Clone()
		context.Update(a.Context)
		vars.Set("context", context)
	}
	if gathered := fileplan.Accumulated(c, want.Path); len(gathered) > 0 {
		byName := value.NewMap(len(gathered))
		for _, accumulator := range gathered {
			byName.Set(accumulator.Name, value.NewList(accumulator.Items...))
		}
		vars.Set("accumulator", byName)
	}
	return from.RenderText(c.Host, a.Template, text, vars)
}

func orNone(text string) value.Value {
	if text == "" {
		return nil
	}
	return value.String(text)
}
