package pillar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/top"
	"brine/internal/value"
)

// environment loads the files of one pillar environment.
type environment struct {
	*compiler
	name string
	// own holds what each file said itself, apart from its includes. As in Salt,
	// that is all that a second include of the file adds, which also ends cycles.
	own     map[string]*value.Map
	loading map[string]bool
	keys    []string // of the includes that lead to the file being loaded
}

func newEnvironment(c *compiler, name string) *environment {
	return &environment{compiler: c, name: name, own: map[string]*value.Map{}, loading: map[string]bool{}}
}

// include is an item of a file's include list.
type include struct {
	top.Item
	defaults *value.Map // variables for the included template
	key      string     // where its data goes, such as "a:b"
}

// load renders a file and merges it with those that it includes. A failure is noted, and gives nil.
func (e *environment) load(sls top.SLS, vars *value.Map) *value.Map {
	own, includes, err := e.read(sls, vars)
	if e.own[sls.Path] = own; err != nil {
		e.fail(sls.Path, err)
		return nil
	}
	e.loading[sls.Path] = true
	defer delete(e.loading, sls.Path)
	var layers []*value.Map
	ownFirst := e.Config.Bool("pillar_includes_override_sls")
	if ownFirst {
		layers = append(layers, e.layer(sls))
	}
	for _, include := range includes {
		layers = append(layers, e.included(include, vars)...)
	}
	if !ownFirst {
		layers = append(layers, e.layer(sls))
	}
	for _, layer := range layers[1:] {
		e.merge(layers[0], layer)
	}
	return layers[0]
}

// layer returns a copy of what a loaded file said itself, for merging.
func (e *environment) layer(sls top.SLS) *value.Map {
	if data := e.own[sls.Path]; e.trace != nil {
		for _, key := range slices.Backward(e.keys) {
			data = nest(data, key)
		}
		e.trace(sls, data)
	}
	return e.own[sls.Path].Copy()
}

// included returns the data of each file that an include names. Without defaults it passes on the includer's.
func (e *environment) included(include include, inherited *value.Map) []*value.Map {
	var layers []*value.Map
	e.keys = append(e.keys, include.key)
	defer func() { e.keys = e.keys[:len(e.keys)-1] }()
	for _, sls := range e.find(include.Item) {
		var data *value.Map
		if _, seen := e.own[sls.Path]; !seen || include.defaults != nil && !e.loading[sls.Path] {
			data = e.load(sls, cmp.Or(include.defaults, inherited))
		} else {
			data = e.layer(sls)
		}
		if data.Len() > 0 {
			layers = append(layers, nest(data, include.key))
		}
	}
	return layers
}

func nest(data *value.Map, key string) *value.Map {
	if key == "" {
		return data
	}
	for _, name := range slices.Backward(strings.Split(key, ":")) {
		data = value.MapOf(name, data)
	}
	return data
}

func (e *environment) read(sls top.SLS, vars *value.Map) (*value.Map, []include, error) {
	rendered, err := sls.Render(e.Renderer, vars)
	if err != nil || !value.Truth(rendered) {
		return nil, nil, err
	}
	own, ok := rendered.(*value.Map)
	if !ok {
		return nil, nil, source.Errorf(source.Pos{File: sls.Path, Line: 1}, "SLS '%s' does not render to a dictionary", sls.Name)
	}
	listed, found := own.Get("include")
	if !found {
		return own, nil, nil
	}
	pos := own.Pos(value.String("include"))
	list, ok := listed.(*value.List)
	if !ok {
		return nil, nil, source.Errorf(pos, "Include Declaration in SLS '%s' is not formed as a list", sls.Name)
	}
	includes := make([]include, len(list.Items))
	for i, item := range list.Items {
		includes[i].Pos = cmp.Or(list.Pos(i), pos)
		if err := includes[i].parse(sls, item); err != nil {
			return nil, nil, &source.Error{Pos: includes[i].Pos, Err: err}
		}
	}
	own = own.Clone() // the renderer may share what it returned
	own.Delete("include")
	return own, includes, nil
}

var errIncludeForm = errors.New("an include is a name, or a name with 'defaults' and 'key' indented below it")

func (i *include) parse(from top.SLS, item value.Value) (err error) {
	if long, ok := item.(*value.Map); ok && long.Len() == 1 {
		item = long.Keys()[0]
		options, _ := long.GetKey(item)
		if err := i.parseOptions(options); err != nil {
			return err
		}
	}
	name, ok := item.(value.String)
	if !ok {
		return errIncludeForm
	}
	i.Name, err = from.Resolve(string(name))
	return err
}

func (i *include) parseOptions(given value.Value) error {
	options, ok := given.(*value.Map)
	if !ok {
		return errIncludeForm
	}
	if err := function.Convert(&i.defaults, options.At("defaults")); err != nil {
		return fmt.Errorf("defaults: %w", err)
	}
	if err := function.Convert(&i.key, options.At("key")); err != nil {
		return fmt.Errorf("key: %w", err)
	}
	known := []string{"defaults", "key"}
	for _, name := range options.Names() {
		if !slices.Contains(known, name) {
			return fmt.Errorf("an include has no option '%s'%s", name, spell.Hint(name, known))
		}
	}
	return nil
}
