package slsutil

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"brine/internal/fileserver"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

type rendererArgs struct {
	Path    string     `arg:"path" doc:"A salt:// URL, another URL or a file of the host."`
	Text    string     `arg:"string" doc:"The text to render, if there is no path."`
	Chain   string     `arg:"default_renderer" default:"jinja|yaml" doc:"The renderers, unless a #! line names them."`
	Env     string     `arg:"saltenv" default:"base" doc:"The environment of the file and its imports."`
	SLS     string     `arg:"sls" doc:"The value of the variable sls."`
	Context *value.Map `arg:"context" doc:"Variables for the template."`
	Vars    *value.Map `arg:"kwargs,keywords" doc:"More variables."`
}

// maxNesting stops a file that renders itself.
const maxNesting = 20

type nestingKey struct{}

func renderer(h *modules.Host, a rendererArgs) (value.Value, error) {
	depth, _ := h.Ctx.Value(nestingKey{}).(int)
	if depth == maxNesting {
		return nil, fmt.Errorf("slsutil.renderer is nested more than %d deep; does a template render itself?", maxNesting)
	}
	text, err := a.read(h)
	if errors.Is(err, fs.ErrNotExist) && filepath.IsAbs(a.Path) {
		// Trees use this for a file that only some hosts have.
		h.Log.Warn("slsutil.renderer gives an empty map, as the file does not exist", "path", a.Path)
		return value.NewMap(0), nil
	}
	if err != nil {
		return nil, err
	}
	nested := *h
	nested.Ctx = context.WithValue(h.Ctx, nestingKey{}, depth+1)
	a.Vars.Update(a.Context)
	return nested.Renderer().DataBy(a.Chain, render.Template{Text: text, Env: a.Env, SLS: a.SLS, Vars: a.Vars})
}

func (a rendererArgs) read(h *modules.Host) (source.Text, error) {
	if ref, inTree := fileserver.ParseURL(a.Path, a.Env); inTree {
		content, err := h.Files.Read(ref)
		return source.Text{File: ref.Path, Content: content}, err
	}
	if a.Path == "" {
		if a.Text == "" {
			return source.Text{}, errors.New("Must pass either path or string")
		}
		return source.Text{File: "<string>", Content: a.Text}, nil
	}
	h.MarkImpure()
	file, err := fetch.Get(h, a.Path)
	if err != nil {
		return source.Text{}, err
	}
	content, err := file.Text()
	return source.Text{File: file.URL, Content: content}, err
}
