package git

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/git"
	"brine/states"
	"brine/states/toolplan"
)

type configSetArgs struct {
	Name string `arg:"name,required" doc:"The key."`
	git.Values
	git.ConfigArgs
}

func configSetState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "git.config_set", Aliases: []string{"git.config"}, Doc: "Ensures that a key of git's configuration has these values.", Lacks: git.Unsupported,
		Example: "- name: user.name\n- value: Ada\n- global: True",
	}, func(c *states.Context, a configSetArgs) (*states.Change, error) {
		config, err := a.Open(c.Host)
		wanted, invalid := a.List()
		if err = cmp.Or(invalid, err); err != nil {
			return nil, err
		}
		old, err := config.Get(a.Name)
		if err != nil {
			return nil, missingIfRefused(err)
		}
		key, shown := "'"+a.Name+"'", value.Repr(value.Of(wanted))
		if a.Global {
			key = "Global key " + key
		}
		if a.Value != nil {
			shown = "'" + *a.Value + "'"
		}
		if slices.Equal(old, wanted) {
			return states.Unchanged("%s is already set to %s", key, shown), nil
		}
		verb, difference := "added as", value.MapOf("old", nil, "new", wanted)
		if len(old) > 0 {
			verb = "set to"
			difference.Set("old", value.Of(old))
		}
		return toolplan.Step{
			Would: fmt.Sprintf("%s would be %s %s", key, verb, shown), Did: fmt.Sprintf("%s was %s %s", key, verb, shown),
			Predicted: difference, Changes: value.MapOf(a.Name, difference),
		}.By(func() error { return config.Set(a.Name, wanted...) }), nil
	})
}

type configUnsetArgs struct {
	Name       string `arg:"name,required" doc:"The key, or a regular expression for whole keys."`
	ValueRegex string `arg:"value_regex" doc:"Only the values that this regular expression matches."`
	git.ConfigArgs
	All bool `arg:"all" doc:"Allow the removal of several values of one key."`
}

func configUnsetState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "git.config_unset", Doc: "Ensures that keys of git's configuration are not set.", Example: "- name: http.proxy\n- global: True", Lacks: git.Unsupported,
	}, func(c *states.Context, a configUnsetArgs) (*states.Change, error) {
		config, err := a.Open(c.Host)
		if err != nil {
			return nil, err
		}
		found, err := config.Matching("^"+strings.TrimSuffix(strings.TrimPrefix(a.Name, "^"), "$")+"$", a.ValueRegex)
		if len(found) == 0 {
			return states.Unchanged("No matching keys are set"), missingIfRefused(err)
		}
		keys, changes := slices.Sorted(maps.Keys(found)), value.NewMap(0)
		for _, key := range keys {
			if len(found[key]) > 1 && !a.All {
				return nil, fmt.Errorf("Multivar(s) matched by the key expression (set 'all' to True to force removal): %s (%s)", key, strings.Join(found[key], ", "))
			}
			changes.Set(key, value.Of(found[key]))
		}
		return &states.Change{Comment: fmt.Sprintf("%d key(s) would have value(s) unset", len(keys)), Predicted: changes, Apply: func() (states.Outcome, error) {
			outcome := states.Outcome{Comment: "Value(s) successfully unset", Changes: value.NewMap(0)}
			for _, key := range keys {
				if err := config.Unset(key, a.ValueRegex); err != nil {
					return outcome, err
				}
				outcome.Changes.Set(key, changes.At(key))
			}
			return outcome, nil
		}}, nil
	})
}
