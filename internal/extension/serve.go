package extension

import (
	"errors"
	"fmt"

	"brine/internal/extension/synced"
	"brine/internal/function"
	"brine/internal/value"
)

// serve answers a request of users' code.
func (c conversation) serve(request *value.Map) (_ value.Value, err error) {
	defer value.Catch(&err)
	name, kind := textAt(request, "function"), synced.Kind(textAt(request, "kind"))
	switch do := textAt(request, "do"); do {
	case "grains":
		return selected(c.Grains(), request), nil
	case "pillar":
		pillar, err := c.Pillar()
		return selected(pillar, request), err
	case "find":
		return c.locate(kind, name)
	case "list":
		return value.Of(c.catalog(kind).Names()), nil
	case "call":
		args := function.Args{Positional: value.Listed(request.At("args")), Keywords: mapOf(request.At("kwargs"))}
		if request.Has("test") {
			c.Config = c.Config.With("test", value.Truth(request.At("test")))
		}
		if kind == synced.States {
			return c.callState(name, args)
		}
		// Most of Salt's functions take any keyword, and modules count on that.
		args.Warn = func(err error) { c.Log.Warn(err.Error()) }
		return c.Evaluate(name, args)
	default:
		return nil, fmt.Errorf("Brine has no request '%s'; it has call, find, list, grains and pillar", do)
	}
}

// selected returns all facts, or a map with just the key that the request names, if that is there.
func selected(facts, request *value.Map) *value.Map {
	key, isNamed := request.Get("key")
	if !isNamed {
		return facts
	}
	one := value.NewMap(1)
	if value.Hashable(key) {
		if fact, found := facts.GetKey(key); found {
			one.SetKey(key, fact)
		}
	}
	return one
}

func (c conversation) catalog(kind synced.Kind) function.Catalog {
	switch kind {
	case synced.States:
		return c.States
	case synced.Utils:
		none := function.NewRegistry[*function.Signature]("utility")
		return none.With(overlay[*function.Signature]{
			finder{c.Host, kind, none.HasModule}, func(r *routine) *function.Signature { return &declareFunction(r).Signature },
		})
	}
	return c.Functions
}

// locate says where a Python function is, so that Python can call it with any objects. For another it says nothing.
func (c conversation) locate(kind synced.Kind, name string) (value.Value, error) {
	signature, err := c.catalog(kind).Signature(name)
	if err != nil || !signature.External {
		return nil, err
	}
	r, err := finder{c.Host, kind, func(string) bool { return false }}.find(name)
	if r == nil || !r.IsPython() {
		return nil, err
	}
	return value.MapOf("file", r.onDisk, "function", r.function), nil
}

func (c conversation) callState(name string, args function.Args) (value.Value, error) {
	if c.state == nil {
		return nil, errors.New("only a state can call a state; use the function state.single")
	}
	signature, err := c.States.Signature(name)
	if err != nil {
		return nil, err
	}
	keywords := value.NewMap(0)
	for i, item := range args.Positional {
		p := signature.ParamAt(i)
		if p == nil || p.Variadic {
			return nil, fmt.Errorf("%s takes at most %d arguments by position", name, i)
		}
		keywords.Set(p.Name, item)
	}
	keywords.Update(args.Keywords)
	return c.state.Nested(c.Host, name, keywords, c.Config.Bool("test")), nil
}
