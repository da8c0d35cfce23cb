package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// DefaultDir is the folder of the configuration files, unless -c names another.
func DefaultDir() string { return cmp.Or(os.Getenv("SALT_CONFIG_DIR"), "/etc/salt") }

// SavedSchedule is the file in which functions keep their changes to the schedule. It changes
// while a daemon runs, so it is no part of the settings: the scheduler reads it.
const SavedSchedule = "_schedule.conf"

// Load reads a role's file in dir with all that it includes. A missing file
// gives the defaults. It also returns the settings that nobody knows.
func Load(role Role, dir string) (*Config, []Unknown, error) {
	c, unknown, err := loadUsable(role, dir)
	if err != nil {
		return nil, nil, err
	}
	return c, unknown, nil
}

// loadUsable is Load that leaves out each faulty setting, and returns the rest
// beside the error. There is no Config only if a file cannot be read.
func loadUsable(role Role, dir string) (*Config, []Unknown, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, nil, err
	}
	path := filepath.Join(dir, string(role))
	given, err := readFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if given == nil {
		given = value.NewMap(0)
	}
	c := New(role, given)
	for _, setting := range []string{"default_include", "include"} {
		included, err := include(c.values.At(setting), []string{path})
		if err != nil {
			return nil, nil, err
		}
		given.Update(included)
	}
	if env, found := given.Get("environment"); found && given.At("saltenv") == nil {
		given.Set("saltenv", env)
	}
	unknown, err := review(role, given)
	c = New(role, given)
	c.values.Set("config_dir", value.String(dir))
	c.values.Set("conf_file", value.String(path))
	c.applyRootDir()
	return c, unknown, err
}

func readFile(path string) (*value.Map, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, err := yaml.Load(source.Text{File: path, Content: string(content)})
	settings, isMap := data.(*value.Map)
	if err == nil && data != nil && !isMap {
		err = source.Errorf(source.Pos{File: path, Line: 1}, "expected settings in the form \"name: value\"")
	}
	return settings, err
}

// include merges the files that patterns name. The last of chain is the file that names them.
func include(patterns value.Value, chain []string) (*value.Map, error) {
	from := chain[len(chain)-1]
	var globs []string
	if err := function.Convert(&globs, patterns); err != nil {
		return nil, fmt.Errorf("%s: include: %w", from, err)
	}
	merged := value.NewMap(0)
	for _, glob := range globs {
		if !filepath.IsAbs(glob) {
			glob = filepath.Join(filepath.Dir(from), glob)
		}
		paths, err := filepath.Glob(glob)
		if err != nil {
			return nil, fmt.Errorf("%s: include %s: %w", from, glob, err)
		}
		for _, path := range paths {
			// As in a shell, a wildcard skips hidden files, such as an editor's.
			if strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(glob), ".") {
				continue
			}
			if filepath.Base(path) == SavedSchedule {
				continue
			}
			settings, err := includeFile(path, chain)
			if err != nil {
				return nil, err
			}
			merged.Merge(settings, true)
		}
	}
	return merged, nil
}

func includeFile(path string, chain []string) (*value.Map, error) {
	if slices.Contains(chain, path) {
		return nil, fmt.Errorf("configuration files include each other: %s -> %s", strings.Join(chain, " -> "), path)
	}
	settings, err := readFile(path)
	if err != nil || settings == nil {
		return nil, err
	}
	nested, err := include(settings.At("include"), append(slices.Clip(chain), path))
	settings.Delete("include")
	settings.Update(nested)
	return settings, err
}

func (c *Config) applyRootDir() {
	root, _ := filepath.Abs(c.Text("root_dir")) // Load has had the working folder already
	for _, name := range []string{"pki_dir", "cachedir", "sock_dir", "pidfile", "log_file", "autosign_file", "autoreject_file"} {
		if path := c.Text(name); path != "" && !strings.HasPrefix(path, root+"/") {
			c.values.Set(name, value.String(filepath.Join(root, path)))
		}
	}
}
