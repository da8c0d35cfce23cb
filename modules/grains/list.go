package grains

import (
	"fmt"
	"slices"

	"brine/internal/value"
)

// SetList stores items as the list at p, and returns the whole of the grain that it lies in.
func (d *Draft) SetList(p Path, items []value.Value) (*value.Map, error) {
	if err := d.put(p, value.Copy(value.NewList(items...)), false); err != nil {
		return nil, err
	}
	return d.touch(p), nil
}

// list returns the items at p, none if p is missing, and false for any other value.
func (d *Draft) list(p Path) ([]value.Value, bool) {
	v, found := d.Get(p)
	items, isList := value.Items(v)
	return items, isList || !found
}

// Salt gives these refusals as results, which scripts compare.
func refusal(format string, args ...any) (value.Value, error) {
	return value.String(fmt.Sprintf(format, args...)), nil
}

type appendArgs struct {
	keyArgs
	Value     value.Value `arg:"val,required" doc:"The item to add, or a list of items."`
	Convert   bool        `arg:"convert" doc:"Make a list of a grain that is none."`
	Delimiter string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
}

func appendItem(d *Draft, args appendArgs) (value.Value, error) {
	path := Path{args.Key, args.Delimiter}
	if _, isList := d.list(path); !isList && !args.Convert {
		return refusal("The key %s is not a valid list", args.Key)
	}
	old, _ := d.Get(path)
	items := value.Listed(old)
	if value.Contains(items, args.Value) {
		return refusal("The val %s was already in the list %s", value.Str(args.Value), args.Key)
	}
	added, isList := value.Items(args.Value)
	if !isList {
		added = []value.Value{args.Value}
	}
	return d.SetList(path, slices.Concat(items, added))
}

type removeArgs struct {
	keyArgs
	Value     value.Value `arg:"val,required" doc:"The item to remove."`
	Delimiter string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
}

func removeItem(d *Draft, args removeArgs) (value.Value, error) {
	path := Path{args.Key, args.Delimiter}
	items, isList := d.list(path)
	if !isList {
		return refusal("The key %s is not a valid list", args.Key)
	}
	at := slices.IndexFunc(items, func(item value.Value) bool { return value.Equal(item, args.Value) })
	if at < 0 {
		return refusal("The val %s was not in the list %s", value.Str(args.Value), args.Key)
	}
	return d.SetList(path, slices.Concat(items[:at], items[at+1:]))
}
