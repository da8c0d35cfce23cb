// Package config reads Salt's configuration files and knows each setting's
// default. It may import account, function, yaml and the packages below them.
package config

import (
	"path/filepath"
	"time"

	"brine/internal/function"
	"brine/internal/value"
)

// Role is the program that a configuration is for, and the name of its file.
type Role string

// The roles.
const (
	Master Role = "master"
	Minion Role = "minion"
)

// Config holds the settings of one program. It is never changed, so goroutines
// share it. Load has checked the type of each setting that Brine knows.
type Config struct {
	Role   Role
	values *value.Map
}

// New returns the defaults of a role, overridden by settings.
func New(role Role, settings *value.Map) *Config {
	values := defaults(role)
	values.Update(settings)
	return &Config{Role: role, values: values}
}

// With returns c with some settings replaced, given as for value.MapOf.
func (c *Config) With(pairs ...any) *Config {
	values := c.values.Clone()
	values.Update(value.MapOf(pairs...))
	return &Config{Role: c.Role, values: values}
}

// Get returns a copy of a setting, which may be one of the user's own, and whether it is there.
func (c *Config) Get(name string) (value.Value, bool) {
	v, found := c.values.Get(name)
	return value.Copy(v), found
}

// All returns a copy of every setting: Salt's "opts".
func (c *Config) All() *value.Map { return c.values.Copy() }

func read[T any](c *Config, name string) (setting T) {
	_ = function.Convert(&setting, c.values.At(name)) // Load refuses what does not convert
	return setting
}

// Text returns a setting, or "" for None.
func (c *Config) Text(name string) string { return read[string](c, name) }

// Texts returns a setting that is a list of texts, or a single one.
func (c *Config) Texts(name string) []string { return read[[]string](c, name) }

// Bool returns a setting, or false for None.
func (c *Config) Bool(name string) bool { return read[bool](c, name) }

// Int returns a setting, or 0 for None.
func (c *Config) Int(name string) int { return read[int](c, name) }

// Seconds returns a setting that counts seconds.
func (c *Config) Seconds(name string) time.Duration {
	return time.Duration(read[float64](c, name) * float64(time.Second))
}

// Map returns a setting that is a map. The caller must not change it.
func (c *Config) Map(name string) *value.Map { return read[*value.Map](c, name) }

// Path returns a path below a folder that a setting names, such as cachedir.
// Load has put root_dir in front of those settings.
func (c *Config) Path(name string, below ...string) string {
	return filepath.Join(c.Text(name), filepath.Join(below...))
}

// DataPath returns a path in Brine's own part of the cache folder, which Salt never uses.
func (c *Config) DataPath(below ...string) string {
	return c.Path("cachedir", "brine", filepath.Join(below...))
}
