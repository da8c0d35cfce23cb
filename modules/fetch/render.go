package fetch

import (
	"cmp"

	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// Render returns the whole content, rendered with an engine unless that is "".
func (f *File) Render(h *modules.Host, engine string, vars *value.Map) (string, error) {
	text, err := f.Text()
	if err != nil || engine == "" {
		return text, err
	}
	return f.RenderText(h, engine, text, vars)
}

// RenderText renders text as if it were the content of f, which may be the zero File.
func (f *File) RenderText(h *modules.Host, engine, text string, vars *value.Map) (string, error) {
	return h.Renderer().Text(engine, render.Template{
		Text: source.Text{File: cmp.Or(f.Ref.Path, f.URL, "contents"), Content: text},
		Env:  cmp.Or(f.Ref.Env, h.Saltenv),
		Vars: vars.Copy(), // a template may change them
	})
}
