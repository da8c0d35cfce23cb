// Package grains has the functions that read and set a minion's grains.
// It may import modules, the top-level grains and the packages below them.
package grains

import (
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the grains.* functions.
func Functions() []*modules.Func {
	return append([]*modules.Func{
		modules.Declare(function.Info{Name: "grains.items", Effect: function.Pure,
			Doc: "Return all grains."}, items),
		modules.Declare(function.Info{Name: "grains.item", Effect: function.Pure, Example: "os osrelease",
			Doc: "Return some grains, by their keys."}, item),
		modules.Declare(function.Info{Name: "grains.ls", Effect: function.Pure,
			Doc: "List the names of all grains."}, ls),
		modules.Declare(function.Info{Name: "grains.get", Aliases: []string{"grains.fetch"}, Effect: function.Pure, Example: "ip4_interfaces:eth0:0",
			Doc: "Return one grain, or a value nested in it."}, get),
		modules.Declare(function.Info{Name: "grains.has_value", Effect: function.Pure, Example: "site:room",
			Doc: "Say whether a grain is there."}, hasValue),
		modules.Declare(function.Info{Name: "grains.equals", Effect: function.Pure, Example: "os Debian",
			Doc: "Say whether a grain, as text, equals a value."}, equals),
		modules.Declare(function.Info{Name: "grains.filter_by", Effect: function.Pure, Example: "'{Debian: apache2, RedHat: httpd}'",
			Doc: "Pick the entry of a table whose key matches a grain."}, filterBy),
	}, setterFunctions()...)
}

type sanitizeArgs struct {
	Sanitize bool `arg:"sanitize" doc:"Hide the grains that identify the host."`
}

func items(h *modules.Host, args sanitizeArgs) (*value.Map, error) {
	return args.sanitized(h.Grains().Clone()), nil
}

type itemArgs struct {
	Keys      []string    `arg:"args,variadic" doc:"The keys, which may be nested."`
	Default   value.Value `arg:"default" default:"''" doc:"What a missing key gives."`
	Delimiter string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
	sanitizeArgs
}

func item(h *modules.Host, args itemArgs) (*value.Map, error) {
	found := value.NewMap(len(args.Keys))
	for _, key := range args.Keys {
		found.Set(key, getArgs{Key: key, Default: args.Default, Delimiter: args.Delimiter}.in(h.Grains()))
	}
	return args.sanitized(found), nil
}

func (args sanitizeArgs) sanitized(grains *value.Map) *value.Map {
	if !args.Sanitize {
		return grains
	}
	for _, name := range grains.Names() {
		switch name {
		case "id", "fqdn":
			grains.Set(name, value.String("MINION.DOMAINNAME"))
		case "host", "localhost", "nodename":
			grains.Set(name, value.String("MINION"))
		case "domain":
			grains.Set(name, value.String("DOMAINNAME"))
		case "serialnumber":
			serial := []rune(value.Str(grains.At(name)))
			shown := len(serial) * 3 / 4
			grains.Set(name, value.String(string(serial[:shown])+strings.Repeat("X", len(serial)-shown)))
		}
	}
	return grains
}

func ls(h *modules.Host, _ modules.NoArgs) ([]string, error) {
	return slices.Sorted(slices.Values(h.Grains().Names())), nil
}

type getArgs struct {
	Key       string      `arg:"key,required" doc:"The key, which may be nested, as in a:b."`
	Default   value.Value `arg:"default" default:"''" doc:"What a missing key gives."`
	Delimiter string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
	Ordered   bool        `arg:"ordered" default:"True" doc:"With False, return a copy. Maps always keep their order."`
}

func (args getArgs) in(grains *value.Map) value.Value {
	if v, found := value.Traverse(grains, args.Key, args.Delimiter); found {
		return v
	}
	return args.Default
}

func get(h *modules.Host, args getArgs) (value.Value, error) {
	if !args.Ordered {
		return value.Copy(args.in(h.Grains())), nil
	}
	return args.in(h.Grains()), nil
}

type keyArgs struct {
	Key string `arg:"key,required" doc:"The key, which may be nested, as in a:b."`
}

func hasValue(h *modules.Host, args keyArgs) (bool, error) {
	_, found := value.Traverse(h.Grains(), args.Key, ":")
	return found, nil
}

type equalsArgs struct {
	keyArgs
	Value value.Value `arg:"value,required" doc:"The value to compare with."`
}

func equals(h *modules.Host, args equalsArgs) (bool, error) {
	grain := getArgs{Key: args.Key, Default: value.String(""), Delimiter: ":"}.in(h.Grains())
	return value.Str(grain) == value.Str(args.Value), nil
}
