// Package data keeps values on a minion from one job to the next. It may import
// modules and the packages below it.
package data

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the data.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "data.update", Example: "release 7", Doc: "Store a value on the minion."}, update),
		modules.Declare(function.Info{Name: "data.cas", Example: "release 8 7", Doc: "Store a value if the key still has another, and say whether it had."}, swap),
		modules.Declare(function.Info{Name: "data.pop", Example: "release", Doc: "Remove a stored value, and return it."}, pop),
		modules.Declare(function.Info{Name: "data.dump", Example: "'{release: 7}'", Doc: "Replace all that is stored."}, dump),
		modules.Declare(function.Info{Name: "data.clear", Doc: "Remove all that is stored."},
			func(h *modules.Host, _ modules.NoArgs) (bool, error) { return dump(h, dumpArgs{}) }),
		reader(function.Info{Name: "data.get", Example: "release", Doc: "Return a stored value, or a list of them for a list of keys."}, get),
		reader(function.Info{Name: "data.has_key", Example: "release", Doc: "Say whether a key is stored."}, hasKey),
		reader(function.Info{Name: "data.items", Aliases: []string{"data.load"}, Doc: "Return all that is stored."},
			func(store *value.Map, _ modules.NoArgs) *value.Map { return store }),
		reader(function.Info{Name: "data.keys", Doc: "List the stored keys."},
			func(store *value.Map, _ modules.NoArgs) []value.Value { return store.Keys() }),
		reader(function.Info{Name: "data.values", Doc: "List the stored values."},
			func(store *value.Map, _ modules.NoArgs) []value.Value { return pick(store, store.Keys(), nil) }),
	}
}

func reader[A, R any](info function.Info, read func(*value.Map, A) R) *modules.Func {
	info.Effect = function.Reads
	return modules.Declare(info, func(h *modules.Host, args A) (R, error) {
		store, err := load(h)
		return read(store, args), err
	})
}

// key is anything that a map can be keyed by.
type key struct{ value.Value }

func (*key) Takes() string { return "text or number" }

func (k *key) Bind(v value.Value) error {
	if k.Value = v; !value.Hashable(v) {
		return fmt.Errorf("a %s cannot be a key", value.TypeName(v))
	}
	return nil
}

type keyArgs struct {
	Key key `arg:"key,required" doc:"The key."`
}

func hasKey(store *value.Map, args keyArgs) bool {
	_, found := store.GetKey(args.Key.Value)
	return found
}

type getArgs struct {
	Key     value.Value `arg:"key,required" doc:"A key, or a list of keys."`
	Default value.Value `arg:"default" doc:"What a missing key gives. Without it, a list leaves such a key out."`
}

func get(store *value.Map, args getArgs) value.Value {
	if keys, isList := value.Items(args.Key); isList {
		return value.NewList(pick(store, keys, args.Default)...)
	}
	if v, found := store.GetKey(args.Key); found {
		return v
	}
	return args.Default
}

func pick(store *value.Map, keys []value.Value, fallback value.Value) (picked []value.Value) {
	for _, key := range keys {
		if v, found := store.GetKey(key); found {
			picked = append(picked, v)
		} else if fallback != nil {
			picked = append(picked, fallback)
		}
	}
	return picked
}

type updateArgs struct {
	keyArgs
	Value value.Value `arg:"value,required" doc:"Any value."`
}

func update(h *modules.Host, args updateArgs) (bool, error) {
	return true, edit(h, func(store *value.Map) { store.SetKey(args.Key.Value, args.Value) })
}

type swapArgs struct {
	updateArgs
	Old value.Value `arg:"old_value,required" doc:"The value that the key must have now."`
}

func swap(h *modules.Host, args swapArgs) (swapped bool, err error) {
	err = edit(h, func(store *value.Map) {
		old, found := store.GetKey(args.Key.Value)
		if swapped = found && value.Equal(old, args.Old); swapped {
			store.SetKey(args.Key.Value, args.Value)
		}
	})
	return swapped, err
}

type popArgs struct {
	keyArgs
	Default value.Value `arg:"default" doc:"What a missing key gives."`
}

func pop(h *modules.Host, args popArgs) (value.Value, error) {
	popped := args.Default
	err := edit(h, func(store *value.Map) {
		if v, found := store.GetKey(args.Key.Value); found {
			popped = v
			store.DeleteKey(args.Key.Value)
		}
	})
	return popped, err
}

type dumpArgs struct {
	Data *value.Map `arg:"new_data,required" doc:"The new keys and values."`
}

func dump(h *modules.Host, args dumpArgs) (bool, error) {
	return true, replace(h, func() (*value.Map, error) { return args.Data.Clone(), nil })
}
