package pkgrepo

import (
	"cmp"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pkgrepo"
	"brine/states"
)

func managedState() *states.Func {
	return states.Declare(function.Info{
		Name: "pkgrepo.managed", Lacks: append([]string{"repo"}, pkgrepo.Lacks...),
		Doc: "Ensures that a package repository is configured, with its signing key. Comments and other entries stay as they are.",
		Example: "- name: deb [signed-by=/etc/apt/keyrings/vendor.gpg] https://vendor.example/apt stable main\n" +
			"- file: /etc/apt/sources.list.d/vendor.list\n- key_url: salt://vendor/key.asc",
	}, managed)
}

func managed(c *states.Context, a repoArgs) (*states.Change, error) {
	repositories, err := pkgrepo.Open(c.Host, forecastReader(c))
	if err != nil {
		return nil, err
	}
	if a.Disabled == nil {
		a.Enabled = cmp.Or(a.Enabled, new(!strings.HasPrefix(a.Name, "#")))
	}
	edit, err := repositories.Configure(a.Name, a.Args)
	if err != nil {
		return nil, failure(a.Name, err)
	}
	if len(edit.Unused) > 0 {
		c.Warn("these arguments do not apply to this repository: " + strings.Join(edit.Unused, ", "))
	}
	if edit.Empty() {
		return states.Unchanged("Package repo '%s' already configured", a.Name), nil
	}
	changes := differences(a.Name, edit)
	return &states.Change{
		Comment:   fmt.Sprintf("Package repo '%s' would be configured. %s", a.Name, caveat),
		Predicted: changes, Effects: effectsOf(edit.Files), Opaque: true,
		Apply: func() (outcome states.Outcome, err error) {
			changed, err := edit.Apply()
			if changed {
				outcome.Changes = changes
			}
			if err != nil {
				return outcome, failure(a.Name, err)
			}
			outcome.Comment = fmt.Sprintf("Configured package repo '%s'", a.Name)
			return outcome, nil
		},
	}, nil
}

func failure(name string, err error) error {
	return fmt.Errorf("Failed to configure repo '%s': %w", name, err)
}

func differences(name string, edit *pkgrepo.Edit) *value.Map {
	if edit.Old == nil {
		return value.MapOf("repo", name)
	}
	changes := value.NewMap(0)
	for _, key := range append(edit.New.Names(), edit.Old.Names()...) {
		if old, now := edit.Old.At(key), edit.New.At(key); !value.Equal(old, now) {
			changes.Set(key, value.MapOf("old", old, "new", now))
		}
	}
	if changes.Len() == 0 {
		changes.Set("keyring", value.String(edit.Keyring))
	}
	return changes
}
