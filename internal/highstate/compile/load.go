package compile

import (
	"errors"
	"fmt"
	"slices"

	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/top"
	"brine/internal/value"
)

// firstAutoOrder is the order of the first state that gives none.
const firstAutoOrder = 10000

// Loader renders SLS files and what they include, each once, into its High.
type Loader struct {
	*High
	Files     []top.SLS // all that it has read
	renderer  *render.Renderer
	loaded    map[slsKey]bool
	nextOrder int
}

type slsKey struct{ env, name string }

// RenderError says that a file gave no data.
type RenderError struct {
	File top.SLS
	Err  error
}

func (e *RenderError) Error() string {
	return fmt.Sprintf("Rendering SLS '%s:%s' failed: %v", e.File.Env, e.File.Name, e.Err)
}

func (e *RenderError) Unwrap() error { return e.Err }

// NewLoader returns a loader that has read nothing yet.
func NewLoader(r *render.Renderer) *Loader {
	return &Loader{High: NewHigh(), renderer: r, loaded: map[slsKey]bool{}, nextOrder: firstAutoOrder}
}

// Load takes in some SLS files of an environment. Their names may be globs.
func (l *Loader) Load(env top.Environment) {
	l.loadAll(env, "No matching sls found for '%s' in env '%s'%s")
}

// loadAll reports a missing file in the words of format, which takes its name, its environment and a hint.
func (l *Loader) loadAll(env top.Environment, format string) {
	files := l.renderer.Files
	_ = top.Prefetch(files, env.Name, env.Names()...) // Find meets the same error
	for _, item := range env.Items {
		names, err := top.Expand(files, env.Name, item.Name)
		if err != nil {
			l.Faults = append(l.Faults, &source.Error{Pos: item.Pos, Err: err})
		}
		for _, name := range names {
			file, err := top.Find(files, env.Name, name)
			if _, missing := errors.AsType[*top.MissingError](err); missing {
				l.fault(item.Pos, format, name, env.Name, l.hint(env.Name, name))
			} else if err != nil {
				l.Faults = append(l.Faults, &source.Error{Pos: item.Pos, Err: err})
			} else if key := (slsKey{env.Name, name}); !l.loaded[key] {
				l.loaded[key], l.Files = true, append(l.Files, file)
				rendered, err := file.Render(l.renderer, nil)
				l.take(file, rendered, err)
			}
		}
	}
}

// hint guesses at a missing SLS. Where the tree cannot be listed there is no guess.
func (l *Loader) hint(env, name string) string {
	if envs, err := l.renderer.Files.Envs(); err == nil && !slices.Contains(envs, env) && !slices.Contains(envs, "__env__") {
		return "; there is no such saltenv" + spell.Hint(env, envs)
	}
	if len(l.Faults) >= maxGuesses {
		return ""
	}
	names, _ := top.Names(l.renderer.Files, env)
	if meant := top.NameOf(name); meant != name && slices.Contains(names, meant) {
		return "; an SLS is named without its ending: write " + meant
	}
	return spell.Hint(name, names)
}

// LoadTemplate takes in an SLS that is not in the tree.
func (l *Loader) LoadTemplate(t render.Template) {
	file := top.SLS{Name: t.SLS}
	file.Env, file.Path = t.Env, t.File
	rendered, err := l.renderer.Data(t)
	l.take(file, rendered, err)
}

func (l *Loader) take(file top.SLS, rendered value.Value, err error) {
	data, isMap := rendered.(*value.Map)
	switch {
	case err != nil:
		l.Faults = append(l.Faults, &RenderError{file, err})
	case !isMap && value.Truth(rendered):
		l.fault(source.Pos{File: file.Path}, "SLS %s does not render to a dictionary", file.Name)
	default:
		blocks := l.Add(data, file.Name, file.Env)
		for _, env := range l.includes(file, data) {
			l.loadAll(env, "Specified SLS %s in saltenv %s is not available on the salt master or through a configured fileserver%s")
		}
		l.number(blocks)
	}
}

// includes returns what a file includes, in order and by full name.
func (l *Loader) includes(file top.SLS, data *value.Map) (selection top.Selection) {
	list, given := data.Get("include")
	items, isList := value.Items(list)
	listPos := data.Pos(value.String("include"))
	if given && !isList {
		l.fault(listPos, "Include Declaration in SLS %s is not formed as a list", file.Name)
	}
	for i, item := range items {
		byEnv, isMap := item.(*value.Map)
		if !isMap {
			byEnv = value.MapOf(file.Env, item)
		}
		for env, written := range byEnv.All() {
			pos := itemPos(list, i, listPos)
			name, err := file.Resolve(value.Str(written))
			if err != nil {
				l.Faults = append(l.Faults, &source.Error{Pos: pos, Err: err})
				continue
			}
			if len(selection) == 0 || selection[len(selection)-1].Name != value.Str(env) {
				selection = append(selection, top.Environment{Name: value.Str(env)})
			}
			last := &selection[len(selection)-1]
			last.Items = append(last.Items, top.Item{Name: name, Pos: pos})
		}
	}
	return selection
}

// number makes states run in the order in which they are written.
func (l *Loader) number(blocks []*Block) {
	if !l.renderer.Config.Bool("state_auto_order") {
		return
	}
	for _, block := range blocks {
		for _, state := range block.States {
			if !state.has("order") {
				state.Args = append(state.Args, Arg{Key: "order", Value: value.Int(l.nextOrder)})
				l.nextOrder++
			}
		}
	}
}
