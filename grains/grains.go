// Package grains gathers the facts about a Linux host under Salt's names, and
// keeps the grains file. It starts no process, and asks DNS only for a grain
// that needs it. It may import config, yaml, pattern and the packages below them.
package grains

import (
	"fmt"
	"slices"
	"sync"

	"brine/internal/config"
	"brine/internal/pattern"
	"brine/internal/value"
)

// Load returns the host's grains, overridden by the grains file and then by
// the grains setting. The costly ones are worked out when they are first read.
func Load(c *config.Config) (*value.Map, error) { return LoadWith(c, nil) }

// LoadWith is Load that lets addCustom, if it is not nil, add to the host's grains before they are overridden.
func LoadWith(c *config.Config, addCustom func(*value.Map)) (*value.Map, error) {
	static, err := readStatic(c)
	if err != nil {
		return nil, err
	}
	grains := core(c, "/")
	if addCustom != nil {
		addCustom(grains)
	}
	Overlay(c, grains, static)
	if err := dropBlacklisted(grains, c.Texts("grains_blacklist")); err != nil {
		return nil, fmt.Errorf("grains_blacklist: %w", err)
	}
	Overlay(c, grains, c.Map("grains").Copy())
	return grains, nil
}

func core(c *config.Config, host root) *value.Map {
	grains := value.NewMap(128)
	addProgram(grains, c)
	addKernel(grains, host)
	addOS(grains, host)
	addInit(grains, host)
	addHardware(grains, host)
	addStorage(grains, host)
	addVirtual(grains, host)
	addNetwork(grains, host, c.Bool("enable_fqdns_grains"))
	return grains
}

// Overlay puts static grains over others, key by key if grains_deep_merge is set.
func Overlay(c *config.Config, grains, static *value.Map) {
	if c.Bool("grains_deep_merge") {
		grains.Merge(static, false)
	} else {
		grains.Update(static)
	}
}

// dropBlacklisted takes each entry for a glob and for a regular expression.
func dropBlacklisted(grains *value.Map, blacklist []string) error {
	for _, entry := range blacklist {
		// An entry such as "*_ip4" is a glob alone, and no regular expression.
		re, invalid := pattern.Compile(entry, 0)
		for _, name := range grains.Names() {
			var found *pattern.Found
			if invalid == nil {
				var err error
				if found, err = re.FullMatch(name); err != nil {
					return err
				}
			}
			if found != nil || pattern.Match(entry, name) {
				grains.Delete(name)
			}
		}
	}
	return nil
}

// Volatile says whether a grain describes the process, and so differs between two runs on one host.
func Volatile(name string) bool {
	return slices.Contains([]string{
		"pid", "cwd", "path", "systempath", "shell", "locale_info", "saltpath", "pythonexecutable", "pythonversion",
		"uid", "gid", "username", "groupname",
	}, name)
}

// addGroup adds grains that one call of read gives together.
func addGroup(grains *value.Map, read func() *value.Map, names ...string) {
	read = sync.OnceValue(read)
	for _, name := range names {
		grains.SetLazy(name, func() value.Value { return read().At(name) })
	}
}

// addLazy adds a grain whose value is what value.Of makes of read's result.
func addLazy[T any](grains *value.Map, name string, read func() T) {
	grains.SetLazy(name, func() value.Value { return value.Of(read()) })
}
