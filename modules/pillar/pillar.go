// Package pillar has the functions that read a minion's pillar. It may import
// modules, modules/grains and the packages below them.
package pillar

import (
	"cmp"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/grains"
)

var encrypted = []string{"pillar_enc"}

// Functions returns the pillar.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "pillar.get", Aliases: []string{"pillar.fetch"}, Effect: function.Pure, Example: "db:port 5432",
			Doc: "Return one value of the pillar."}, get),
		modules.Declare(function.Info{Name: "pillar.items", Aliases: []string{"pillar.data"}, Effect: function.Pure, Lacks: encrypted,
			Doc: "Return the whole pillar, or some keys of it."}, items),
		modules.Declare(function.Info{Name: "pillar.item", Effect: function.Pure, Example: "users db:port",
			Doc: "Return some values of the pillar, by their keys."}, item),
		modules.Declare(function.Info{Name: "pillar.raw", Effect: function.Pure,
			Doc: "Return the job's pillar, or one top-level key of it."}, raw),
		modules.Declare(function.Info{Name: "pillar.ls", Effect: function.Pure, Lacks: encrypted,
			Doc: "List the pillar's top-level keys."}, ls),
		modules.Declare(function.Info{Name: "pillar.keys", Effect: function.Pure, Example: "users",
			Doc: "List the keys of a map in the pillar."}, keys),
		modules.Declare(function.Info{Name: "pillar.obfuscate", Effect: function.Pure, Lacks: encrypted,
			Doc: "Return the pillar's shape, with the name of its type in place of each value."}, obfuscate),
		modules.Declare(function.Info{Name: "pillar.filter_by", Effect: function.Pure, Example: "'{web: 80, db: 5432}' role",
			Doc: "Pick the entry of a table whose key matches a value of the pillar."}, filterBy),
	}
}

type envArgs struct {
	Pillarenv string `arg:"pillarenv" doc:"Read this pillar environment instead of the job's."`
	Saltenv   string `arg:"saltenv" doc:"As pillarenv, if pillarenv_from_saltenv is set."`
}

// load returns the job's own pillar, unless another environment or overrides are asked for.
func (args envArgs) load(h *modules.Host, overrides *value.Map) (*value.Map, error) {
	env := args.Pillarenv
	if h.Config.Bool("pillarenv_from_saltenv") {
		env = cmp.Or(env, args.Saltenv)
	}
	if env == "" && overrides.Len() == 0 {
		return h.Pillar()
	}
	return h.Minion.Pillar(h.Ctx, env, overrides)
}

type itemArgs struct {
	Keys      []string    `arg:"args,variadic" doc:"The keys, which may be nested."`
	Default   value.Value `arg:"default" default:"''" doc:"What a missing key gives."`
	Delimiter string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
	envArgs
}

func item(h *modules.Host, args itemArgs) (*value.Map, error) {
	pillar, err := args.load(h, nil)
	return args.pick(pillar), err
}

func (args itemArgs) pick(pillar *value.Map) *value.Map {
	picked := value.NewMap(len(args.Keys))
	for _, key := range args.Keys {
		v, found := value.Traverse(pillar, key, args.Delimiter)
		if !found {
			v = args.Default
		}
		picked.Set(key, v)
	}
	return picked
}

type itemsArgs struct {
	itemArgs
	Overrides *value.Map `arg:"pillar" doc:"Values that win over the pillar's own, for this call."`
}

func items(h *modules.Host, args itemsArgs) (*value.Map, error) {
	pillar, err := args.load(h, args.Overrides)
	if len(args.Keys) > 0 {
		return args.pick(pillar), err
	}
	return pillar.Copy(), err
}

func ls(h *modules.Host, args itemsArgs) ([]value.Value, error) {
	pillar, err := items(h, args)
	return pillar.Keys(), err
}

func obfuscate(h *modules.Host, args itemsArgs) (value.Value, error) {
	pillar, err := items(h, args)
	return shape(new(value.Walk), pillar), err
}

func shape(walk *value.Walk, v value.Value) value.Value {
	walk.Enter(1)
	defer walk.Leave()
	if m, ok := v.(*value.Map); ok {
		shaped := value.NewMap(m.Len())
		for key, inner := range m.All() {
			shaped.SetKey(key, shape(walk, inner))
		}
		return shaped
	}
	if items, ok := value.Items(v); ok {
		shaped := value.NewList()
		for _, item := range items {
			shaped.Append(shape(walk, item))
		}
		return shaped
	}
	return value.String("<" + value.TypeName(v) + ">")
}

type rawArgs struct {
	Key string `arg:"key" doc:"A top-level key. A missing one gives an empty map."`
}

func raw(h *modules.Host, args rawArgs) (value.Value, error) {
	pillar, err := h.Pillar()
	if args.Key == "" {
		return pillar.Clone(), err
	}
	if v, found := pillar.Get(args.Key); found {
		return v, err
	}
	return value.NewMap(0), err
}

type keysArgs struct {
	Key       string `arg:"key,required" doc:"The key of the map, which may be nested."`
	Delimiter string `arg:"delimiter" default:":" doc:"What separates nested keys."`
}

func keys(h *modules.Host, args keysArgs) ([]value.Value, error) {
	pillar, err := h.Pillar()
	if err != nil {
		return nil, err
	}
	v, found := value.Traverse(pillar, args.Key, args.Delimiter)
	if !found {
		return nil, notFound(args.Key)
	}
	m, ok := v.(*value.Map)
	if !ok {
		return nil, fmt.Errorf("Pillar value in key %s is not a dict", args.Key)
	}
	return m.Keys(), nil
}

func notFound(key string) error { return fmt.Errorf("Pillar key not found: %s", key) }

type filterByArgs struct {
	Table *value.Map `arg:"lookup_dict,required" doc:"The entries, under keys that may be globs."`
	Key   string     `arg:"pillar,required" doc:"The pillar key to look up. Of a list, the first item with an entry counts."`
	grains.Filter
}

func filterBy(h *modules.Host, args filterByArgs) (value.Value, error) {
	pillar, err := h.Pillar()
	if err != nil {
		return nil, err
	}
	return args.Pick(args.Table, pillar, args.Key)
}
