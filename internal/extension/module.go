package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"time"

	"brine/internal/extension/synced"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// module is a synced file, as it describes itself.
type module struct {
	synced.File
	kind     synced.Kind
	onDisk   string
	name     string // "" with err
	routines map[string]*routine
	err      error // why it has no functions
}

// routine is one function of a module.
type routine struct {
	*module
	function string
	info     function.Info
	params   []function.Param
}

func (m *module) source() string { return path.Join(m.kind.InTree(), m.Path) }

// describing marks the context in which a file is being loaded.
type describing string

// loadTime is the most that loading a module, or one function of a grain, may take.
const loadTime = time.Minute

func loadLimit(h *modules.Host) time.Duration { return min(cmp.Or(callLimit(h), loadTime), loadTime) }
func callLimit(h *modules.Host) time.Duration { return h.Config.Seconds("extension_timeout") }

// describe loads a file, once for a job.
func describe(h *modules.Host, kind synced.Kind, file synced.File) *module {
	m := &module{File: file, kind: kind, onDisk: filepath.Join(kind.Folder(h.Config), file.Path)}
	s := sessionOf(h)
	l := s.current()
	s.mu.Lock()
	known := l.described[m.onDisk]
	s.mu.Unlock()
	if known != nil {
		return known
	}
	if h.Ctx.Value(describing(m.onDisk)) != nil {
		m.err = fmt.Errorf("%s is still being loaded", m.source())
		return m
	}
	inner := *h
	inner.Ctx = context.WithValue(h.Ctx, describing(m.onDisk), true)
	m.load(&inner)
	s.mu.Lock()
	defer s.mu.Unlock()
	l.described[m.onDisk] = m
	return m
}

func (m *module) load(h *modules.Host) {
	answer, err := m.ask(conversation{Host: h, limit: loadLimit(h)}, value.MapOf("do", "describe"))
	description, _ := answer.At("result").(*value.Map)
	functions, isMap := description.At("functions").(*value.Map)
	if description.Has("declined") {
		m.err = fmt.Errorf("%s: %s", m.source(), value.Str(description.At("declined")))
		h.Log.Debug(m.err.Error())
		return
	}
	if err == nil && !isMap {
		err = errors.New("its description has no map of functions")
	}
	if err != nil {
		m.err = fmt.Errorf("%s failed to load: %w", m.source(), err)
		h.Log.Warn(m.err.Error())
		return
	}
	m.name, m.routines = cmp.Or(textAt(description, "name"), m.Path), map[string]*routine{}
	for name, v := range functions.All() {
		m.routines[value.Str(name)] = m.routine(value.Str(name), mapOf(v))
	}
}

func (m *module) routine(name string, described *value.Map) *routine {
	r := &routine{module: m, function: name, info: function.Info{
		Name: m.name + "." + name, Doc: textAt(described, "doc"), Output: textAt(described, "output"),
	}}
	if !described.Has("params") {
		r.params = []function.Param{{Name: "args", Variadic: true}, {Name: "kwargs", Keywords: true}}
	}
	for _, item := range value.Listed(described.At("params")) {
		given := mapOf(item)
		p := function.Param{
			Name: textAt(given, "name"), Default: textAt(given, "default"),
			Variadic: value.Truth(given.At("variadic")), Keywords: value.Truth(given.At("keywords")),
		}
		p.Required = given.At("default") == nil && !p.Variadic && !p.Keywords
		r.params = append(r.params, p)
	}
	return r
}

func (m *module) ask(c conversation, request *value.Map) (*value.Map, error) {
	if !m.IsPython() {
		c.program = m
	}
	request.Update(value.MapOf("kind", string(m.kind), "file", m.onDisk))
	return c.ask(request)
}

// call returns the whole answer.
func (r *routine) call(c conversation, args function.Args) (*value.Map, error) {
	return r.ask(c, value.MapOf("do", "call", "function", r.function, "args", value.NewList(args.Positional...), "kwargs", args.Keywords))
}

// takes says whether the function has a parameter of this name, or takes any keyword.
func (r *routine) takes(name string, asAnyKeyword bool) bool {
	for _, p := range r.params {
		if p.Keywords && asAnyKeyword || !p.Keywords && !p.Variadic && p.Name == name {
			return true
		}
	}
	return false
}

func declareFunction(r *routine) *modules.Func {
	return function.DeclareExternal(r.info, r.params, func(h *modules.Host, args function.Args) (value.Value, error) {
		answer, err := r.call(conversation{Host: h, limit: callLimit(h)}, args)
		if raised, ok := errors.AsType[*exception](err); ok && raised.deliberate {
			return nil, errors.New(raised.message) // written for the operator, and matched by scripts
		} else if err != nil {
			return nil, err
		}
		retcode, _ := answer.At("retcode").(value.Int)
		return answer.At("result"), modules.ExitUnlessZero(int(retcode))
	})
}

// mapOf returns nil, which reads as an empty map, for anything but a map.
func mapOf(v value.Value) *value.Map {
	m, _ := v.(*value.Map)
	return m
}

func textAt(m *value.Map, key string) string {
	if v := m.At(key); v != nil {
		return value.Str(v)
	}
	return ""
}
