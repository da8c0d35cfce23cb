package git

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"brine/internal/argv"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
)

// Config is one of git's configuration files.
type Config struct {
	repo  Repo
	scope string
}

// Config returns the repository's own configuration.
func (r Repo) Config() Config { return Config{r, "--local"} }

// ConfigArgs are the parameters that choose a configuration file.
type ConfigArgs struct {
	Repo   string `arg:"repo" alias:"cwd" doc:"The repository; needed unless global is set."`
	User   string `arg:"user" doc:"The user to run as."`
	Global bool   `arg:"global" alias:"is_global" doc:"Use the user's own configuration."`
}

// Open returns the file that a names.
func (a ConfigArgs) Open(h *modules.Host) (Config, error) {
	if a.Global {
		return Config{Repo{Host: h, Dir: "/", User: a.User}, "--global"}, nil
	}
	if a.Repo == "" {
		return Config{}, errors.New("Non-global config options require the 'repo' argument to be set")
	}
	return Repo{Host: h, Dir: a.Repo, User: a.User}.Config(), nil
}

func (c Config) query(action string, operands ...string) ([]string, error) {
	listing, _, err := c.repo.Ask(slices.Concat([]string{"config", c.scope, "--null", action, "--"}, operands)...)
	entries := strings.Split(listing, "\x00")
	return entries[:len(entries)-1], err
}

// Get returns a key's values.
func (c Config) Get(key string) ([]string, error) { return c.query("--get-all", key) }

// Last returns the value of a key that holds, or "".
func (c Config) Last(key string) (string, error) {
	values, err := c.Get(key)
	if len(values) == 0 {
		return "", err
	}
	return values[len(values)-1], err
}

// Matching returns the values, of the keys that one expression matches, that another matches unless it is "".
func (c Config) Matching(keys, values string) (map[string][]string, error) {
	operands := argv.List{keys}
	operands.AddIf(values != "", values)
	entries, err := c.query("--get-regexp", operands...)
	found := map[string][]string{}
	for _, entry := range entries {
		key, text, _ := strings.Cut(entry, "\n")
		found[key] = append(found[key], text)
	}
	return found, err
}

// Set gives a key these values and no others.
func (c Config) Set(key string, values ...string) error {
	action := "--replace-all"
	for _, text := range values {
		if err := c.repo.Do("config", c.scope, action, "--", key, text); err != nil {
			return err
		}
		action = "--add"
	}
	return nil
}

// Unset removes the values of a key that an expression matches, or all if it is "".
func (c Config) Unset(key, values string) error {
	args := argv.List{"config", c.scope, "--unset-all", "--", key}
	args.AddIf(values != "", values)
	return c.repo.Do(args...)
}

// Values are the parameters that give a key's values.
type Values struct {
	Value    *string   `arg:"value" doc:"The value."`
	Multivar cmd.Items `arg:"multivar" doc:"Several values."`
}

// List returns the values.
func (v Values) List() ([]string, error) {
	switch {
	case v.Value != nil && len(v.Multivar) > 0:
		return nil, errors.New("Only one of 'value' and 'multivar' is permitted")
	case v.Value != nil:
		return []string{*v.Value}, nil
	case len(v.Multivar) == 0:
		return nil, errors.New("One of 'value' and 'multivar' is needed")
	}
	return v.Multivar, nil
}

type configGetArgs struct {
	Key string `arg:"key,required" doc:"The key."`
	ConfigArgs
	All bool `arg:"all" doc:"Return a list of all its values."`
}

func configGet(h *modules.Host, a configGetArgs) (value.Value, error) {
	config, err := a.Open(h)
	if err != nil {
		return nil, err
	}
	values, err := config.Get(a.Key)
	switch {
	case len(values) == 0:
		return nil, err
	case a.All:
		return value.Of(values), err
	}
	return value.String(values[len(values)-1]), err
}

type configSetArgs struct {
	Key string `arg:"key,required" doc:"The key."`
	Values
	ConfigArgs
	Add bool `arg:"add" doc:"Keep the values that it has."`
}

func configSet(h *modules.Host, a configSetArgs) ([]string, error) {
	config, err := a.Open(h)
	values, invalid := a.List()
	if err = cmp.Or(err, invalid); err != nil {
		return nil, err
	}
	if a.Add {
		old, err := config.Get(a.Key)
		if err != nil {
			return nil, err
		}
		values = append(old, values...)
	}
	return values, config.Set(a.Key, values...)
}
