package reactor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/highstate/compile"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// React renders the files for an event. A faulty file gives no action, and keeps none from the others.
func (r Rules) React(h *modules.Host, tag string, data *value.Map) (actions []Action, faults error) {
	for _, name := range r.filesFor(tag) {
		templates, err := read(h, name)
		faults = errors.Join(faults, err)
		for _, template := range templates {
			template.Vars = value.MapOf("tag", tag, "data", data.Copy())
			own, err := actionsOf(h, template)
			actions, faults = append(actions, own...), errors.Join(faults, err)
		}
	}
	return actions, faults
}

// read takes a salt:// URL, or a path that may be a glob.
func read(h *modules.Host, name string) (templates []render.Template, err error) {
	if path, inTree := strings.CutPrefix(name, "salt://"); inTree {
		path, env, _ := strings.Cut(path, "?saltenv=")
		ref := fileserver.Ref{Env: cmp.Or(env, "base"), Path: path}
		content, err := h.Files.Read(ref)
		if err != nil {
			return nil, err
		}
		return []render.Template{{Text: source.Text{File: path, Content: content}, Env: ref.Env, SLS: name}}, nil
	}
	paths, err := filepath.Glob(name)
	if len(paths) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("there is no file %s; check the setting reactor", name))
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		templates = append(templates, render.Template{Text: source.Text{File: path, Content: string(content)}, Env: "base", SLS: path})
	}
	return templates, nil
}

func actionsOf(h *modules.Host, template render.Template) (actions []Action, err error) {
	defer value.Catch(&err)
	loader := compile.NewLoader(h.Renderer())
	if loader.LoadTemplate(template); loader.Faults != nil {
		return nil, errors.Join(loader.Faults...)
	}
	for _, chunk := range loader.Chunks() {
		action, err := actionOf(chunk, func(err error) { h.Log.Warn(err.Error()) })
		if err != nil {
			return nil, source.Errorf(chunk.Pos, "%s: %w", chunk.ID, err)
		}
		actions = append(actions, action)
	}
	return actions, nil
}
